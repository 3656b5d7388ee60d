"""Galley's routes, and the least that a signed-in Django page can be."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.urls import path

from reviewapp import urls

PAGE = engines["django"].from_string("<!doctype html><title>Hello</title><p>Hello, {{ user.email }}.</p>")


@login_required
def minimal(request: HttpRequest) -> HttpResponse:
    return HttpResponse(PAGE.render({}, request))


urlpatterns = [path("minimal", minimal), *urls.urlpatterns]
handler404, handler500 = urls.handler404, urls.handler500
