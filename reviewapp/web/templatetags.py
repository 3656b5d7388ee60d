"""The tags and filters that every template has. Most are cached, because a page may use hundreds."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from html import escape

from django import template
from django.conf import settings
from django.contrib.staticfiles.storage import staticfiles_storage
from django.template import Context, Engine, defaulttags
from django.template.base import Parser, TextNode, Token
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import unescape_string_literal

from reviewapp.lib import file_types
from reviewapp.lib.file_types import IMAGE_TYPES, document_types
from reviewapp.models import Actor, Reaction
from reviewapp.web.reversing import cached_reverse
from rules.formats.registry import collect, flavours
from rules.text import ENCODINGS

register = template.Library()
register.simple_tag(document_types)
register.simple_tag(flavours)
register.filter("as_json", lambda value: json.dumps(value))

HUES = 6
DIFF_TAGS = {"same": "span", "insert": "ins", "delete": "del"}


class CachedURLNode(defaulttags.URLNode):
    def render(self, context: Context) -> str:
        if self.kwargs or self.asvar:
            return super().render(context)
        path = cached_reverse(self.view_name.resolve(context), *[arg.resolve(context) for arg in self.args])
        return escape(path) if context.autoescape else path


@register.tag
def url(parser: Parser, token: Token) -> CachedURLNode:
    """Django's `{% url %}`, with a cache."""
    node = defaulttags.url(parser, token)
    return CachedURLNode(node.view_name, node.args, node.kwargs, node.asvar)


@register.tag
def static(parser: Parser, token: Token) -> TextNode:
    """Django's `{% static %}` for a literal path, resolved once when the template is compiled."""
    return TextNode(staticfiles_storage.url(_literal_argument(token)))


@register.tag
def icon(parser: Parser, token: Token) -> TextNode:
    """Insert the icon of a literal name, rendered once when the template is compiled."""
    return TextNode(_render_inline("parts/icon.html", icon=_literal_argument(token)))


def _literal_argument(token: Token) -> str:
    _, argument = token.split_contents()
    return unescape_string_literal(argument)


def _render_inline(path: str, /, **values: object) -> SafeString:
    """Render a template without its final newline, which would show as a space."""
    return mark_safe(
        Engine.get_default()
        .get_template(path)
        .render(Context(values, use_l10n=False, use_tz=False))
        .removesuffix("\n")
    )


_render_cached = lru_cache(maxsize=4096)(_render_inline)


@register.filter
def avatar(actor: Actor, name: str = "") -> SafeString:
    """Render an actor's initials in a colour of their own, followed by `name` if it is given."""
    hue = "bot" if actor.kind == Actor.Kind.BOT else zlib.crc32(actor.handle.encode()) % HUES
    initials = "".join(word[0] for word in actor.name.split()[:2]).upper()
    return _render_cached("parts/avatar.html", hue=hue, initials=initials, name=name)


@register.filter
def relative_time(moment: datetime) -> SafeString:
    """Render a date that a script turns into words such as "5 min ago", so cached HTML never goes stale."""
    timestamp = moment.isoformat(timespec="seconds")
    return _render_cached("parts/time.html", timestamp=timestamp, date=timestamp[:10])


@register.filter
def word_diff(pieces: Iterable[Sequence[str]]) -> SafeString:
    """Render `(operation, text)` pairs as insertions, deletions and unchanged text.

    A change that starts with a paragraph break gets a pilcrow, or nothing would show that break.
    """
    shown = [
        (
            DIFF_TAGS[op],
            f"¶{text}" if op != "same" and text.removesuffix(text.lstrip()).count("\n") > 1 else text,
        )
        for op, text in pieces
    ]
    return _render_inline("parts/word_diff.html", pieces=shown)


@register.filter
def has_repair(pieces: Iterable[Sequence[str]], suggestion: str) -> bool:
    """Return whether a suggestion's diff writes more than its text, indentation and quote markers apart."""
    written = "".join(text for op, text in pieces if op != "delete")
    return written.replace(">", "").split() != suggestion.replace(">", "").split()


@register.filter
def emoji(name: str) -> str:
    return str(Reaction.Emoji(name).label)


@register.simple_tag
def encodings() -> Mapping[str, str]:
    return ENCODINGS


@register.simple_tag
def mail_is_kept() -> bool:
    """Return whether mail stays in the data folder, because no mail server is set."""
    return bool(settings.MAIL_IS_KEPT)


@register.simple_tag
def accepted_suffixes() -> str:
    return ",".join([*collect(lambda each: each.suffixes), *IMAGE_TYPES, *file_types.WORD_SUFFIXES])


@register.simple_tag
def accepted_names() -> str:
    return ",".join(file_types.accepted_names())
