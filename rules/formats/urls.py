"""The addresses in a page. They are resolved when it is served, so one stored page fits every revision."""

import re
from collections.abc import Callable
from html import escape, unescape

from rules.formats.elements import SCHEMES

Resolve = Callable[[str, bool], str | None]

# The sanitiser writes every tag in this one form, and escapes each "<" in text and each '"' in a value.
_TAG = re.compile(r'<(a|img|source)((?: [a-z-]+="[^"]*")+)>')
_ATTRIBUTE = re.compile(r' ([a-z-]+)="([^"]*)"')
_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,|([^,]*))")
_REFERENCE = re.compile(r'<a data-reference="([a-z]+):([^"]*)"')
_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_IGNORED_BY_BROWSERS = re.compile(r"[\x00-\x20]")


def resolve_urls(html: str, resolve: Resolve) -> str:
    """Rewrite a sanitised page's addresses by `resolve(url, is_image)`; where that gives None, drop one."""

    def attribute(match: re.Match[str]) -> str:
        name, value = match[1], unescape(match[2])
        if name not in ("href", "src", "srcset") or value.startswith("#"):
            return match[0]
        if name == "srcset":
            resolved = filter_srcset(value, lambda url: resolve(url, True)) or None
        else:
            resolved = resolve(value, name == "src")
        return "" if resolved is None else f' {name}="{escape(resolved)}"'

    return _TAG.sub(lambda tag: f"<{tag[1]}{_ATTRIBUTE.sub(attribute, tag[2])}>", html)


def resolve_references(html: str, resolve: Callable[[str, str], str | None]) -> str:
    """Give each reference in a sanitised page the address `resolve(kind, target)`, if there is one."""

    def link(match: re.Match[str]) -> str:
        address = resolve(match[1], unescape(match[2]))
        return match[0] if address is None else f'<a href="{escape(address)}"'

    return _REFERENCE.sub(link, html)


def filter_srcset(srcset: str, resolve: Callable[[str], str | None]) -> str:
    candidates = []
    at = 0
    while match := _CANDIDATE.match(srcset, at):
        at = match.end()
        if (url := resolve(match[1])) is not None:
            candidates.append(f"{url.replace(' ', '%20')} {(match[2] or '').strip()}".rstrip())
    return ", ".join(candidates)


def is_allowed(url: str) -> bool:
    """Whether an address is relative, or has a scheme that cannot act on the page."""
    scheme = _SCHEME.match(_IGNORED_BY_BROWSERS.sub("", url))
    return not scheme or scheme[1].lower() in SCHEMES
