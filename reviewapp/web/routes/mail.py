from django.urls import URLPattern, path

from reviewapp.web import mailbox, notifications

review: list[URLPattern] = []
project: list[URLPattern] = [
    path("mail", notifications.project_tab),
    path("mail/save", notifications.save_for_project),
    path("mail/reminders", notifications.save_reminders),
]
site: list[URLPattern] = [
    path("mailbox", mailbox.mailbox, name="mailbox"),
    path("mailbox/retry", mailbox.retry),
    path("notifications", notifications.overview, name="notifications"),
    path("notifications/save", notifications.save_default),
    path("unsubscribe/<str:token>", notifications.unsubscribe, name="unsubscribe"),
]
