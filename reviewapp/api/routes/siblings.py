from django.urls import URLPattern, path

from reviewapp.api import siblings, templates

review = [
    path("threads/<int:id>/siblings", siblings.Siblings.as_view()),
    path("threads/<int:id>/copies", siblings.ThreadCopies.as_view()),
    path("copies", siblings.MyCopies.as_view()),
]
project = [
    path("template", templates.ProjectTemplate.as_view()),
    path("template/preview", templates.TemplatePreview.as_view()),
]
site: list[URLPattern] = []
