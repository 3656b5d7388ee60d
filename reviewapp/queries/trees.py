"""The files round a revision's documents, as the checks see them."""

from collections.abc import Sequence

from reviewapp.models import Rendering, Revision, StoredFile
from reviewapp.queries.documents import key_of
from rules.context import Tree


def trees_of(
    revision: Revision, files: Sequence[StoredFile], bases: Sequence[StoredFile]
) -> tuple[Tree, Tree]:
    """The revision's, and its base's."""
    others = list(revision.review.project.published.exclude(path__in=[file.path for file in bases]))
    return _tree([*others, *files]), _tree([*others, *bases])


def _tree(files: Sequence[StoredFile]) -> Tree:
    rendered = Rendering.objects.filter(key__in=[key_of(file) for file in files if file.syntax], error="")
    anchors = {key: frozenset(names) for key, names in rendered.values_list("key", "anchors")}
    by_path = {file.path: anchors[key_of(file)] for file in files if key_of(file) in anchors}
    return Tree(frozenset(file.path for file in files), by_path)
