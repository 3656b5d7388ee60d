from django.urls import URLPattern, path

from reviewapp.api import feedback

review: list[URLPattern] = [
    path("feedback", feedback.AllFeedback.as_view()),
    path("threads/<int:id>/feedback", feedback.OneFeedback.as_view()),
]
project: list[URLPattern] = []
site: list[URLPattern] = []
