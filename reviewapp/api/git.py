"""Links to Git remotes."""

from typing import Any

from rest_framework.response import Response

from reviewapp.api.base import ProjectCall
from reviewapp.api.fields import Input


class LinkShape(Input):
    pass


def linked(call: ProjectCall, given: dict[str, Any]) -> Response | None:
    """For a `url` that needs Git: 201 and the review, or 202 and the link if the worker takes longer."""
    return None
