"""A review's claims, and the repository that they rest on."""

from django.db.models import QuerySet

from reviewapp.errors import Conflict
from reviewapp.models import Review
from reviewapp.models.claims import Claim
from reviewapp.models.git import Link


def claims_of(review: Review) -> QuerySet[Claim]:
    claims = Claim.objects.filter(thread__review=review).order_by("pk")
    return claims.select_related("thread__review__project", "evidence", "changed")


def repository_of(review: Review) -> Link:
    link = Link.objects.filter(review=review).select_related("project").first()
    if link is None or not link.is_git:
        raise Conflict("not_linked", "Only a review that comes from a Git repository can have evidence.")
    return link
