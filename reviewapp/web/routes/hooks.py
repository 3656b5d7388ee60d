from django.urls import URLPattern, path

from reviewapp.web import webhooks

review: list[URLPattern] = []
project = [
    path("webhooks", webhooks.webhooks),
    path("webhooks/add", webhooks.add),
    path("webhooks/<int:id>", webhooks.webhook),
    path("webhooks/<int:id>/save", webhooks.save),
    path("webhooks/<int:id>/switch", webhooks.switch),
    path("webhooks/<int:id>/secret", webhooks.renew_secret),
    path("webhooks/<int:id>/remove", webhooks.remove),
    path("webhooks/<int:id>/ping", webhooks.ping),
    path("webhook-deliveries/<int:id>/redeliver", webhooks.redeliver),
]
site: list[URLPattern] = []
