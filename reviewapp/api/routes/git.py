from django.urls import URLPattern, path

from reviewapp.api import git

review = [
    path("link", git.ReviewLink.as_view()),
    path("sync", git.Sync.as_view()),
    path("pushes", git.Pushes.as_view()),
]
project = [
    path("links/<int:id>", git.OneLink.as_view()),
    path("git", git.Settings.as_view()),
    path("git/hook-secret", git.HookSecret.as_view()),
    path("git/credentials", git.Credentials.as_view()),
    path("git/credentials/<int:id>", git.OneCredential.as_view()),
]
site: list[URLPattern] = []
