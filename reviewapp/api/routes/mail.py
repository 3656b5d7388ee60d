from django.urls import URLPattern, path

from reviewapp.api import mail

review: list[URLPattern] = [path("mail", mail.ReviewChoice.as_view())]
project: list[URLPattern] = [
    path("mail", mail.ProjectChoice.as_view()),
    path("reminders", mail.Reminders.as_view()),
]
site: list[URLPattern] = [
    path("me/mail", mail.OwnSettings.as_view()),
    path("mail/failures", mail.Failures.as_view()),
    path("mail/retry", mail.Retry.as_view()),
]
