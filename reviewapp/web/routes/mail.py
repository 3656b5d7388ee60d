from django.urls import URLPattern, path

from reviewapp.web import mailbox

review: list[URLPattern] = []
project: list[URLPattern] = []
site: list[URLPattern] = [path("mailbox", mailbox.mailbox, name="mailbox")]
