from django.urls import URLPattern, path

from reviewapp.web import admin, exporting

review: list[URLPattern] = []
project: list[URLPattern] = [path("export", exporting.export)]
site: list[URLPattern] = [
    path("admin", admin.queues),
    path("admin/jobs/<int:id>/retry", admin.retry),
    path("admin/jobs/<int:id>/discard", admin.discard),
    path("admin/deliveries", admin.deliveries),
    path("admin/users", admin.users),
    path("admin/users/<slug:handle>/admin", admin.change_admin),
    path("admin/users/<slug:handle>/active", admin.change_active),
    path("admin/users/<slug:handle>/erase", admin.erase_user),
]
