from django.urls import URLPattern, path

from reviewapp.api import admin, export

review: list[URLPattern] = []
project: list[URLPattern] = [path("export", export.Export.as_view())]
site: list[URLPattern] = [
    path("admin/status", admin.Status.as_view()),
    path("admin/jobs", admin.FailedJobs.as_view()),
    path("admin/jobs/<int:id>", admin.OneFailedJob.as_view()),
    path("admin/jobs/<int:id>/retry", admin.Retry.as_view()),
    path("admin/deliveries", admin.FailedDeliveries.as_view()),
    path("admin/users", admin.Users.as_view()),
    path("admin/users/<slug:handle>", admin.OneUser.as_view()),
    path("admin/users/<slug:handle>/erase", admin.Erase.as_view()),
]
