from django.urls import URLPattern, path

from reviewapp.web import project_template, siblings

review = [
    path("siblings", siblings.tallies),
    path("threads/<int:id>/siblings", siblings.places),
    path("threads/<int:id>/copy", siblings.copy),
    path("threads/<int:id>/origin", siblings.origin),
    path("copies", siblings.sources),
    path("copies/save", siblings.copy_mine),
]
project = [
    path("template", project_template.form),
    path("template/save", project_template.save),
    path("template/clear", project_template.clear),
]
site: list[URLPattern] = []
