from django.urls import path

from reviewapp.web import git, git_settings

review = [
    path("git", git.dialog),
    path("git/standing", git.standing),
    path("git/sync", git.sync),
    path("git/schedule", git.schedule),
    path("git/push", git.push),
]
project = [
    path("links/<int:id>", git.fetching),
    path("links/<int:id>/again", git.again),
    path("git", git_settings.settings_page),
    path("git/save", git_settings.save),
    path("git/hook-secret", git_settings.renew_secret),
    path("git/credentials", git_settings.add_credential),
    path("git/credentials/<int:id>/remove", git_settings.remove_credential),
]
site = [path("hooks/git/<slug:project>", git_settings.hook, name="git_hook")]
