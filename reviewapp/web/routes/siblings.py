from django.urls import URLPattern

review: list[URLPattern] = []
project: list[URLPattern] = []
site: list[URLPattern] = []
