"""Detection of credentials, to report them and to keep them out of every message."""

import re
from collections.abc import Iterator
from functools import cache

# Only keys that announce themselves: guessing from randomness alone flags every hash.
_KINDS = {
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "an AWS access key": r"A[KS]IA[A-Z0-9]{16}\b",
    "a Slack token": r"xox[abeprs]-\d[\w-]{18,}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w{6,20}/B\w{6,20}/\w{20,}",
    "a Stripe key": r"[sr]k_live_[A-Za-z0-9]{20,}",
    "a Google API key": r"AIza[\w-]{35,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34,}",
    "a PyPI token": r"pypi-AgE[\w-]{50,}",
    "an npm token": r"npm_[A-Za-z0-9]{36,}",
    "a SendGrid key": r"SG\.[\w-]{22}\.[\w-]{43}",
    "an API key": r"sk-(?:(?:ant|proj|svcacct)-[\w-]{40,}|[A-Za-z0-9]{40,})",
    "a private key": r"-----BEGIN [A-Z ]{0,12}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:[\s>]|\\n){1,80}(?:[\w-]{1,20}: [^\r\n]{1,80}\s{1,80}){0,3}[A-Za-z0-9+/]{40,}",
    "an AWS secret key": r"(?i:aws_?secret_?access_?key)[\"']? {0,9}[:=] {0,9}[\"']?[A-Za-z0-9+/]{40}",
}
# Every kind has 20 letters, digits, "_" or "-" in a row, or else "+" and "/". This table makes each an "x".
_SHORTEST = 20
_SHAPES = re.sub(rb"[\w+/-]", b"x", bytes(range(256)))
_PASSWORD_IN_URL = re.compile(r"://([^\s:/@]{0,100}):([^\s/@]{1,200})@")


def find_secrets(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each credential's kind, start and end."""
    kinds = list(_KINDS)
    for start, end in _stretches(text):
        for match in _pattern().finditer(text, start, end):
            yield kinds[(match.lastindex or 1) - 1], match.start(), match.end()


def _stretches(text: str) -> list[tuple[int, int]]:
    """Return the lines that may hold a key, since the pattern is slow. Only one kind spans several."""
    if "PRIVATE KEY" in text:
        return [(0, len(text))]
    shape, found, end = text.encode("ascii", "replace").translate(_SHAPES), [], 0
    while (at := shape.find(b"x" * _SHORTEST, end)) >= 0:
        start, end = shape.rfind(b"\n", 0, at) + 1, shape.find(b"\n", at) % (len(text) + 1)
        found.append((start, end))
    return found


def find_passwords(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of the password in each address like `scheme://name:password@host`."""
    return (match.span(2) for match in _PASSWORD_IN_URL.finditer(text))


def redact(text: str) -> str:
    return _PASSWORD_IN_URL.sub(r"://\1:…@", _pattern().sub("[secret]", text))


@cache
def _pattern() -> re.Pattern[str]:
    either = "|".join(f"({pattern})" for pattern in _KINDS.values())
    return re.compile(rf"(?=[gAaxhsrpnS-])(?<![A-Za-z0-9])(?:{either})", re.ASCII)
