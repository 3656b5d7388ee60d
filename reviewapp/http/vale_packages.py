"""Downloading a package that a `.vale.ini` names."""

from dataclasses import replace

import msgspec

from reviewapp.errors import Invalid
from reviewapp.http.client import Client
from reviewapp.lib.limits import Limits
from rules.checks.vale.packages import MOST_BYTES

LIBRARY = "https://raw.githubusercontent.com/errata-ai/styles/master/library.json"  # `vale sync` reads it too


class _Listing(msgspec.Struct):
    name: str = ""
    url: str = ""


def download(entry: str, limits: Limits | None = None) -> bytes:
    """Return the zip of an entry of `Packages`: an address, or a name in Vale's library."""
    client = Client(replace(limits or Limits.from_environment(), max_document_bytes=MOST_BYTES))
    return _body(client, entry if "://" in entry else _address_of(client, entry))


def _address_of(client: Client, name: str) -> str:
    try:
        listings = msgspec.json.decode(_body(client, LIBRARY), type=list[_Listing])
    except msgspec.DecodeError:
        raise Invalid("fetch_failed", "Vale’s library of packages could not be read.") from None
    if not (address := next((each.url for each in listings if each.name == name), "")):
        raise Invalid("fetch_failed", "Vale’s library has no package of that name. Give its address.")
    return address


def _body(client: Client, address: str) -> bytes:
    if not (reply := client.get(address)).body:
        raise Invalid("fetch_failed", f"{reply.url.host} answered {reply.status} for it.")
    return reply.body
