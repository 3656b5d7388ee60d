"""What both Markdown flavours find in finished text: emoji, formulas, and footnotes that nothing defines."""

import re
from functools import cache, lru_cache

from rules.document import Problem, Style
from rules.formats.builder import Builder
from rules.formats.excerpt import Excerpt, whole

SPECIAL = re.compile(
    r"(?P<emoji>:[a-z0-9_+-]{1,60}:)"
    r"|(?P<math>\$(?<![\w$]\$)(?:\$[^$]++\$|(?!\s)[^$\n]++(?<!\s))\$(?![\w$]))"
    r"|\[\^(?P<footnote>[^\s\[\]^]++)\]"
)


def write_specials(builder: Builder, excerpt: Excerpt, at: int, end: int) -> None:
    written = at
    while match := SPECIAL.search(excerpt.text, at, end):
        at, span = match.end(), excerpt.span(*match.span())
        if label := match["footnote"]:
            if builder.source.text[span[0] : span[1]] == match[0] and label.replace("_", "").isalnum():
                message = f"No footnote is defined for [^{label}]."
                builder.records.problems.append(Problem("undefined_reference", message, *span))
            continue
        emoji = emoji_for(match[0]) if match["emoji"] else None
        if match["emoji"] and not emoji:
            at -= 1  # its last colon may open another
            continue
        if match["math"] and any(_is_escaped(builder, excerpt, i) for i in (match.start(), at - 1)):
            at = match.start() + 1
            continue
        builder.text(excerpt.cut(written, match.start()))
        written = at
        if emoji:
            builder.text(whole(emoji, *span), Style.LABEL)
        else:
            with builder.element("code", {"class": "math"}):
                builder.text(excerpt.cut(*match.span()))
    builder.text(excerpt.cut(written, end))


def _is_escaped(builder: Builder, excerpt: Excerpt, at: int) -> bool:
    """Return whether a dollar sign was written with a backslash or as an entity."""
    end = excerpt.span(at, at + 1)[1]
    return not builder.source.text.endswith("$", 0, end) or builder.source.text.endswith("\\$", 0, end)


@lru_cache(maxsize=1024)
def emoji_for(shortcode: str) -> str | None:
    if shortcode[1:-1].isdigit() and shortcode not in (":100:", ":1234:"):  # a time: spare it the import
        return None
    return _table().get(shortcode)


@cache
def _table() -> dict[str, str]:
    from emoji import EMOJI_DATA, STATUS

    full = {emoji: data for emoji, data in EMOJI_DATA.items() if data["status"] <= STATUS["fully_qualified"]}
    names = {data["en"].lower(): emoji for emoji, data in full.items()}
    return names | {alias: emoji for emoji, data in full.items() for alias in data.get("alias", ())}
