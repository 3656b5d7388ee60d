"""Reviews that start from what is published."""

from reviewapp.access import one
from reviewapp.actions.reviews import open_review
from reviewapp.models import Actor, Project, Review
from reviewapp.sources.uploads import Upload


def propose_change(project: Project, path: str, *, by: Actor) -> Review:
    """A draft that holds the published file."""
    file = one(project.published.all(), "file", path=path)
    upload, title = Upload(file.path, file.data, file.encoding), f"Change {file.path[-150:]}"
    return open_review(project, [upload], by=by, title=title, draft=True)
