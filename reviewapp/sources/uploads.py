"""Validates uploaded files: their paths, sizes and encodings."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from reviewapp.errors import Invalid, TooLarge
from reviewapp.lib import validation
from reviewapp.lib.file_types import image_type
from reviewapp.lib.limits import in_units
from reviewapp.lib.validation import too_many_bytes, too_many_files
from rules.checks.team_files import DICTIONARY_SUFFIXES, decode_team_file
from rules.errors import RulesError
from rules.text import decode

LONGEST_PATH = 500


@dataclass(frozen=True)
class Upload:
    path: str
    data: bytes
    encoding: str  # blank for an image

    @property
    def text(self) -> str:
        return decode(self.data, self.encoding).text


def clean_path(text: str) -> str:
    path = unicodedata.normalize("NFC", text).replace("\\", "/").removeprefix("./")
    if validation.CONTROLS.search(path) or validation.NOT_TEXT.search(path):
        raise Invalid("bad_path", f"The name {path[:80]!a} holds a control character.")
    if not path.strip() or len(path) > LONGEST_PATH:
        raise Invalid("bad_path", f"A file needs a name of 1 to {LONGEST_PATH} characters.")
    parts = path.split("/")
    if {"", ".", "..", ".git"} & {part.lower() for part in parts} or parts[0].endswith(":"):
        raise Invalid("bad_path", f"{path} must be a path inside the project, such as docs/guide.md.")
    return path


def check_size(path: str, size: int) -> None:
    limits = settings.LIMITS
    code, what, limit = (
        ("image_too_large", "an image", limits.max_image_bytes)
        if image_type(path)
        else ("document_too_large", "a document", limits.max_document_bytes)
    )
    if size > limit:
        raise TooLarge(code, f"{path} is over the limit of {in_units(limit)} {what}.")


def check_totals(sizes: list[int]) -> None:
    limits = settings.LIMITS
    if len(sizes) > limits.max_revision_files:
        raise too_many_files()
    if sum(sizes) > limits.max_revision_bytes:
        raise too_many_bytes()


def validate_upload(path: str, data: bytes, encoding: str | None = None) -> Upload:
    path = clean_path(path)
    check_size(path, len(data))
    if not data:
        raise Invalid("empty_file", f"{path} is empty.")
    if image_type(path):
        return Upload(path, data, "")
    try:
        if path.endswith(DICTIONARY_SUFFIXES):
            return Upload(path, data, decode_team_file(path, data).form)
        return Upload(path, data, decode(data, encoding).form)
    except RulesError as error:
        raise Invalid(error.code, f"{path}: {error.message}") from error


def from_text(path: str, text: str) -> Upload:
    return validate_upload(path, validation.utf8(text, "file"))


def distinct(uploads: Iterable[Upload]) -> list[Upload]:
    by_path: dict[str, Upload] = {}
    for upload in uploads:
        if by_path.setdefault(upload.path, upload) != upload:
            raise Invalid(
                "duplicate_path", f"Two files are named {upload.path}. Upload their folder instead."
            )
    check_totals([len(upload.data) for upload in by_path.values()])
    return list(by_path.values())


def named_texts(files: Iterable["UploadedFile[bytes]"]) -> list[tuple[str, str]]:
    """Return each file's name and text. Files from several folders may share a name."""
    texts = []
    for file in files:
        check_size(file.name or "", file.size or 0)
        name = re.sub(r" ?\(\d+\)(?=\.)", "", file.name or "")  # as a browser names a second download
        data = file.read()
        texts.append((name, validate_upload(name, data).text if data else ""))  # an empty reject.txt is usual
    return texts
