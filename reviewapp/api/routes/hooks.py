from django.urls import URLPattern, path

from reviewapp.api import reference

review: list[URLPattern] = []
project: list[URLPattern] = []
site = [
    path("openapi.json", reference.schema, name="api_schema"),
    path("docs", reference.docs, name="api_docs"),
]
