"""Links to Git remotes."""

from django.db import models

from reviewapp.models.reviews import Review


class Link(models.Model):
    review = models.OneToOneField(Review, models.CASCADE, null=True, related_name="link")
    remote = models.TextField()
    commit = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return self.remote
