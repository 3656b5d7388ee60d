"""Settings files that are sent to be imported."""

import re
from collections.abc import Iterable

from django.core.files.uploadedfile import UploadedFile

from reviewapp.sources.uploads import check_size, examine


def texts_by_name(files: Iterable["UploadedFile[bytes]"]) -> dict[str, str]:
    texts = {}
    for file in files:
        check_size(file.name or "", file.size or 0)
        if data := file.read():  # an empty reject.txt is usual
            name = re.sub(r" ?\(\d+\)(?=\.)", "", file.name or "")  # as a browser names a second download
            texts[name] = examine(name, data).text
    return texts
