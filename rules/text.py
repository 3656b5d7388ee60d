"""Bytes to text and back, with nothing lost, and the lines of a text."""

import codecs
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from os.path import commonprefix

from rules.errors import RulesError

Span = tuple[int, int]

# Only these end a line. `str.splitlines` also breaks at form feeds and U+2028.
LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

# What a person may choose for an ambiguous file, by Python's name for the codec.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16 (little-endian)",
    "utf-16-be": "UTF-16 (big-endian)",
    "utf-32-le": "UTF-32 (little-endian)",
    "utf-32-be": "UTF-32 (big-endian)",
    **{f"cp{number}": f"Windows-{number}" for number in range(1250, 1259)},
    **{f"iso8859-{number}": f"ISO-8859-{number}" for number in (1, 2, 5, 7, 9, 15)},
    "cp437": "DOS 437",
    "cp850": "DOS 850",
    "mac-roman": "Mac Roman",
    "koi8-r": "KOI8-R",
    "shift_jis": "Shift JIS",
    "cp932": "Windows-932",
    "euc_jp": "EUC-JP",
    "euc_kr": "EUC-KR",
    "gbk": "GBK",
    "gb18030": "GB 18030",
    "big5": "Big5",
}

_SIGNED = "-sig"
_BOMS = {  # UTF-32 first, since its little-endian mark starts like that of UTF-16
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-8": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}
# A file with no byte order mark may be read as one of the first. The rivals only show that a guess is unsafe.
_GUESSED = ("cp1252", "utf-16-le", "utf-16-be")
_RIVALS = (
    *("cp1250", "cp1251", "cp1254", "cp1257", "cp850", "mac-roman"),
    *("shift_jis", "euc_jp", "euc_kr", "gb18030", "big5"),
)
_CLEAR_LEAD = 0.025  # in chardet's confidence
_TINY = 16  # bytes, which are too few for chardet's statistics
_PRINTABLE = re.compile(r"[\t\n\r -~\xa0-\xff\u0152-\u0192\u2013-\u2122]+")
# What a line in another encoding looks like as Windows-1252, and chardet may miss.
_NOT_WESTERN = re.compile(
    rb"""
      [a-z][\x8a\x8c\x8e\x9f\xc0-\xd6\xd8-\xde]  # a capital after a small letter
    | [a-z][\x82-\x84\x86-\x89\x98\xa1-\xa8\xaf\xb3\xb8\xb9\xbc-\xbf][a-z\xe0-\xff]  # a symbol in a word
    | (?:[\x82-\x84][\x40-\xff]){3}  # Shift JIS
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str  # without the byte order mark, and with its line ends as they were
    form: str  # a key of ENCODINGS, with "-sig" added if there was a mark


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Read a file so that `encode` gives its bytes back. A byte order mark outranks `encoding`."""
    marked = next((codec for codec, bom in _BOMS.items() if data.startswith(bom)), None)
    body = data.removeprefix(_BOMS[marked]) if marked else data
    if not body:
        raise RulesError("empty_file", "The file is empty.")
    codec = marked or (_codec_named(encoding) if encoding else _detect_codec(body))
    try:
        text = body.decode(codec)
    except UnicodeDecodeError as error:
        line = len(Lines(body[: error.start].decode(codec, "replace")).spans)
        raise RulesError(
            "wrong_encoding",
            f"Line {line} has the byte 0x{body[error.start]:02X}, which is not valid {ENCODINGS[codec]}. "
            "Save the file again as UTF-8.",
        ) from None
    if "\0" in text:
        raise _binary()
    if text.encode(codec, "replace") != body:
        raise RulesError(
            "wrong_encoding",
            f"The file would not keep its bytes if edited as {ENCODINGS[codec]}. Save it again as UTF-8.",
        )
    return Decoded(text, codec + _SIGNED if marked else codec)


def encode(text: str, form: str) -> bytes:
    """Write `text` in the form that `decode` found."""
    codec = _codec_named(form)
    if "\0" in text:
        raise _unencodable(text, text.index("\0"), "a text file cannot hold. Remove it.")
    try:
        body = text.encode(codec)
    except UnicodeEncodeError as error:
        advice = "Remove it." if codec in _BOMS else "Use another character, or save the file as UTF-8."
        reason = f"this file's encoding, {ENCODINGS[codec]}, cannot hold. {advice}"
        raise _unencodable(text, error.start, reason) from None
    return _BOMS[codec] + body if form.endswith(_SIGNED) else body


def check_span(text: str, start: int, end: int) -> None:
    if not 0 <= start <= end <= len(text):
        raise RulesError(
            "bad_span", f"The span from {start} to {end} is not within the text, which ends at {len(text)}."
        )


def split_lines(text: str) -> list[str]:
    """The lines with their ends, so that they join to `text`."""
    return _LINE.findall(text)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


class Lines:
    """Where a text's lines are. A final line end is followed by one empty line."""

    def __init__(self, text: str) -> None:
        self.text = text
        if "\r" in text:
            self.starts = [0, *(match.end() for match in LINE_END.finditer(text))]
        else:
            self.starts = [0, *accumulate([len(line) + 1 for line in text.split("\n")[:-1]])]

    @cached_property
    def spans(self) -> list[Span]:
        """Each line's start and end, without its line end."""
        ends = [*(match.start() for match in LINE_END.finditer(self.text)), len(self.text)]
        return list(zip(self.starts, ends, strict=True))

    def span_at(self, offset: int) -> Span:
        """The one of `spans` that holds `offset`."""
        index = self.index(offset)
        if index + 1 == len(self.starts):
            return self.starts[index], len(self.text)
        start, following = self.starts[index : index + 2]
        return start, following - 1 - self.text.endswith("\r\n", start, following)

    def index(self, offset: int) -> int:
        """The line that holds `offset`, counted from 0."""
        return bisect_right(self.starts, offset) - 1

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of `offset`, both counted from 1."""
        index = self.index(offset)
        return index + 1, offset - self.starts[index] + 1


def _codec_named(name: str) -> str:
    try:
        codec = codecs.lookup(name.removesuffix(_SIGNED)).name
    except (LookupError, ValueError):
        codec = ""
    if codec not in ENCODINGS:
        raise RulesError(
            "unknown_encoding", f"The encoding {name!r} is not known. Choose one of: {', '.join(ENCODINGS)}."
        )
    return codec


def _detect_codec(data: bytes) -> str:
    """Return UTF-8 for valid UTF-8. Otherwise ask chardet, and refuse unless it allows one of `_GUESSED`."""
    as_utf8 = data.decode(errors="ignore")
    if as_utf8.encode() == data and b"\0" not in data:
        return "utf-8"
    may_be_western = as_utf8.isascii() and not _NOT_WESTERN.search(data)  # else it may be damaged UTF-8
    if len(data) <= _TINY and (codec := _codec_of_tiny(data, may_be_western=may_be_western)):
        return codec
    from chardet import detect_all

    guesses = detect_all(
        data, ignore_threshold=True, include_encodings=_GUESSED + _RIVALS, compat_names=False
    )
    if guesses[0]["encoding"] is None:
        raise _binary()
    for guess in guesses:
        is_likely = guesses[0]["confidence"] - guess["confidence"] < _CLEAR_LEAD
        if guess["encoding"] in _GUESSED and is_likely and (may_be_western or guess["encoding"] != "cp1252"):
            return guess["encoding"]
    offset = len(commonprefix([data, as_utf8.encode()]))  # noqa: RUF071 (they are not paths)
    if offset == len(data):
        raise _binary()
    line = len(Lines(data[:offset].decode(errors="ignore")).spans)
    raise RulesError(
        "ambiguous_encoding",
        f"The encoding is unclear: line {line} has the byte 0x{data[offset]:02X}, which is not "
        "UTF-8, and the text does not read as Windows-1252. Name its encoding, or save it as UTF-8.",
    )


def _codec_of_tiny(data: bytes, *, may_be_western: bool) -> str | None:
    """Return the codec that gives Latin text with no two other characters in a row, as other scripts have."""
    for codec in _GUESSED[not may_be_western :]:
        text = data.decode(codec, "replace")
        if _PRINTABLE.fullmatch(text) and not re.search(r"[^\0-\x7f]{2}", text):
            return codec
    return None


def _binary() -> RulesError:
    return RulesError("binary_file", "The file holds binary data, not text. Save it as plain text in UTF-8.")


def _unencodable(text: str, offset: int, reason: str) -> RulesError:
    character = text[offset]
    code = f"U+{ord(character):04X}"
    shown = f"“{character}” ({code})" if character.isprintable() else code
    line, _ = Lines(text).position(offset)
    return RulesError("unencodable_character", f"Line {line} would have {shown}, which {reason}")
