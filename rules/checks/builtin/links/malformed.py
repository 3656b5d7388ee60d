"""Rules for links that cannot work as written, whatever is at the other end."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from rules.checks import Context, Hit, rule
from rules.checks.builtin.links.files import unresolved_links
from rules.checks.builtin.links.targets import (
    BARE_HOST,
    BARE_MAIL,
    local_links,
    retarget,
    target_span,
)
from rules.checks.helpers import quoted
from rules.sites.targets import is_template

# A pattern for the whole target, what is wrong, and the repair.
_MISTAKES = (
    (r"#+(https?://.+)", "The “#” turns this address into an anchor on this page.", r"\1"),
    (r"""[("'\s]+(https?://.+?)[)"'\s]*""", "The address has marks round it.", r"\1"),
    (r"https?:?/{0,2}(https?://.+)", "The address starts twice.", r"\1"),
    (r"(https?)(?::/|:|//|:/{3,}|;//|::+//)([\w-]+\..+)", "The address needs “://”.", r"\1://\2"),
    (r"(?:htp|htt|ttp|htttp|hhttp|httpp|htpp)(s?://.+)", "The scheme is misspelled.", r"http\1"),
    (rf"((?:{BARE_HOST}).*)", "Without “https://” this is taken for a file.", r"https://\1"),
    (rf"({BARE_MAIL})", "Without “mailto:” this is taken for a file.", r"mailto:\1"),
    (r"(?i:file:/|[a-z]:[\\/]).*", "This path is on one computer only.", None),
    (r"https?:/*", "The address has no host.", None),
)
# mkdocstrings resolves `[text][package.Name]` when the site is built.
_API_NAME = re.compile(r"\[`?[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+`?\](?:\[\])?$")


@rule(
    "links.malformed",
    summary="A link's target is malformed",
    why="It leads nowhere: a stray “#”, a missing scheme, or a path on the author's own disk.",
    bad="It runs on an [A100](⟦#https://example.com/a100⟧).",
    good="It runs on an [A100](https://example.com/a100).",
    severity="error",
)
def malformed(context: Context) -> Iterator[Hit]:
    any_mistake = re.compile("|".join(pattern for pattern, _, _ in _MISTAKES))
    if not (suspects := [link for link in context.document.links if any_mistake.fullmatch(link.target)]):
        return
    to_files = {local.link for local in local_links(context) if local.written}
    to_files -= {local.link for local in unresolved_links(context)}
    for link in suspects:
        is_mentioned = link.text == link.target and link.target.endswith("/")  # "starts with https://"
        if is_mentioned or is_template(link.target) or link in to_files:
            continue
        for pattern, message, repair in _MISTAKES:
            if match := re.fullmatch(pattern, link.target):
                fixes = retarget(link, match.expand(repair)) if repair else ()
                yield Hit(*target_span(link), message, fixes)
                break


@rule(
    "links.empty",
    summary="A link has no target",
    why="It looks like a link, and reloads the page.",
    bad="Read ⟦[the guide]()⟧ first.",
    good="Read [the guide](https://example.com/guide) first.",
)
def empty(context: Context) -> Iterator[Hit]:
    links = context.document.links
    badges = {link.start for link in links if link.is_image}  # `[![…](…)]()` keeps a badge from being a link
    for link in links:
        if not link.target.strip() and link.start + 1 not in badges and (link.is_image or link.text.strip()):
            yield Hit(link.start, link.end, f"This {'image' if link.is_image else 'link'} has no address.")


@rule(
    "links.mismatch",
    summary="A link shows one address and leads to another",
    why="One of the two was updated without the other.",
    bad="Get it from [https://example.com/v2](⟦https://example.com/v1⟧).",
    good="Get it from [https://example.com/v2](https://example.com/v2).",
)
def mismatch(context: Context) -> Iterator[Hit]:
    for link in context.document.links:
        text = link.text.strip()
        if link.is_image or "://" not in text or not re.fullmatch(r"https?://\S+", text) or is_template(text):
            continue
        if link.target.startswith("http") and not _plain(link.target).startswith(_plain(text)):
            message = f"This link shows {quoted(text)}, but leads to {quoted(link.target)}."
            yield Hit(*target_span(link), message, retarget(link, text))


def _plain(url: str) -> str:
    return unquote(url).partition("://")[2].removeprefix("www.").rstrip("/").lower()


@rule(
    "links.undefined_reference",
    summary="A reference has no definition",
    why="The brackets are shown as typed, and there is no link.",
    bad="Read ⟦[the guide][guide]⟧ first.",
    good="Read [the guide][guide] first.\n\n[guide]: https://example.com/guide",
)
def undefined_reference(context: Context) -> Iterator[Hit]:
    for problem in context.document.problems:
        written = context.document.source[problem.start : problem.end]
        if problem.code == "undefined_reference" and not _API_NAME.search(written):
            yield Hit(problem.start, problem.end, problem.message)
