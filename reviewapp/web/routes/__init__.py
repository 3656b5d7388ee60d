"""Routes by feature. Each module lists those under a review, under a project, and of the site."""

from reviewapp.web.routes import feedback, git, hooks, mail, operations, siblings

review = [*feedback.review, *git.review, *hooks.review, *mail.review, *operations.review, *siblings.review]
project = [
    *feedback.project,
    *git.project,
    *hooks.project,
    *mail.project,
    *operations.project,
    *siblings.project,
]
site = [*feedback.site, *git.site, *hooks.site, *mail.site, *operations.site, *siblings.site]
