from django.urls import URLPattern, path

from reviewapp.web import feedback

review: list[URLPattern] = [
    path("feedback", feedback.feedback),
    path("threads/<int:id>/addressed", feedback.decide, {"addressed": True}),
    path("threads/<int:id>/not-addressed", feedback.decide, {"addressed": False}),
]
project: list[URLPattern] = []
site: list[URLPattern] = []
