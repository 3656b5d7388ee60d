"""Rewrites a rendered document's relative links, references and images to addresses in Galley."""

import posixpath
from collections.abc import Callable
from functools import cached_property
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.core.signing import Signer

from reviewapp.access import Level
from reviewapp.lib.file_types import image_type
from reviewapp.models import BaseFile, Revision, RevisionFile, StoredFile
from reviewapp.models.git import LinkTree
from reviewapp.queries.files import bases_of, files_of
from reviewapp.queries.sites import paths_after_push, published_beside, repository_tree, tree_of
from reviewapp.web.context import ReviewContext
from reviewapp.web.reversing import cached_reverse, review_url
from rules.formats.elements import ID_PREFIX
from rules.formats.registry import collect
from rules.formats.urls import resolve_references, resolve_urls
from rules.sites.targets import is_local
from rules.sites.tree import Tree

Address = Callable[[str, bool], str | None]  # of a file, and whether it is wanted as an image


def resolve_links(html: str, path: str, tree: Callable[[], Tree], address: Address) -> str:
    """Point each link within the project at its file's `address`, and drop those that lead nowhere."""

    def follow(kind: str, target: str) -> str | None:
        found = tree().follow(path, kind, target)
        if kind != "html" and not (found and found.exists):  # the page does not say which links were HTML
            return follow("html", target) if kind in ("url", "image") else None
        if found is None or not found.exists:
            return None
        indexes = (posixpath.join(found.path, name) for name in collect(lambda each: each.index_names))
        file = next((each for each in indexes if each in tree().paths), found.path)
        url = address(file, kind == "image" or bool(image_type(file) and kind == "html"))
        prefix = "" if url and not url.startswith("/") else ID_PREFIX  # a forge adds its own
        return f"{url}#{prefix}{quote(found.fragment)}" if url and found.fragment and kind != "image" else url

    def resolve(url: str, is_image: bool) -> str | None:
        try:
            parts = urlsplit(url)
        except ValueError:
            return None
        if is_local(url):
            return follow("image" if is_image else "url", url)
        if not (parts.scheme or parts.netloc):
            return None
        return None if is_image and not settings.REMOTE_IMAGES and parts.scheme != "data" else url

    return resolve_references(resolve_urls(html, resolve), follow)


def repository_file_signer(review_id: int) -> Signer:
    """Return what signs the path of a linked repository's file, so that only those in a page can be read."""
    return Signer(salt=f"repository-file:{review_id}")


class ReviewFiles:
    """The files that a revision's pages can reach: its own and, except for guests, those round them."""

    def __init__(self, ctx: ReviewContext, revision: Revision) -> None:
        self.ctx, self.revision = ctx, revision

    @cached_property
    def own(self) -> dict[str, RevisionFile]:
        return {file.path: file for file in files_of(self.revision)}

    @cached_property
    def bases(self) -> list[BaseFile]:
        return bases_of(self.revision)

    @cached_property
    def published(self) -> dict[str, StoredFile]:
        if self.ctx.level == Level.GUEST:
            return {}
        return {file.path: file for file in published_beside(self.ctx.review, self.bases)}

    @cached_property
    def tree(self) -> Tree:
        files = list(self.own.values())
        link = getattr(self.ctx.review, "link", None)
        if link and (known := LinkTree.objects.defer("pages").filter(link=link).first()):
            return repository_tree(known, paths_after_push(known), files)
        return tree_of([*self.published.values(), *files])

    def resolve_links(self, html: str, path: str, *, is_saved: bool = True) -> str:
        """`is_saved` is False for a preview, whose text must not open files of the repository."""

        def address(target: str, is_image: bool) -> str | None:
            return self.address(target, is_image) if is_saved or not self._is_only_remote(target) else None

        return resolve_links(html, path, lambda: self.tree, address)

    def address(self, path: str, is_image: bool = False) -> str | None:
        review, number = self.ctx.review, self.revision.number
        if path in self.own:
            if is_image:
                return review_url("review_raw", review, number, path)
            return review_url(
                "review", review, file=path, revision=None if self.revision == review.head else number
            )
        if path in self.published:
            return cached_reverse("project_published_file", review.project.slug, path)
        if is_image or not (self.tree.complete and self.ctx.is_member):
            return None
        on_forge = review.link.permalink(path, review.link.commit, 1, 1).partition("#")[0].partition("?")[0]
        if on_forge or path not in self.tree.paths:
            return on_forge or None
        return review_url("review_repository_file", review, file=repository_file_signer(review.pk).sign(path))

    def _is_only_remote(self, path: str) -> bool:
        return path not in self.own and path not in self.published


def resolve_review_links(html: str, ctx: ReviewContext, revision: Revision, path: str) -> str:
    """Resolve the links of a preview."""
    return ReviewFiles(ctx, revision).resolve_links(html, path, is_saved=False)
