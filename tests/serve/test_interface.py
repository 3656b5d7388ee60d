"""What a release offered is still there."""

import json
from pathlib import Path

import pytest

from scripts.interface import breaks, interface

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_no_option_rule_call_or_field_has_gone(release):
    assert list(breaks(json.loads((release / "interface.json").read_text()), interface())) == []


def test_only_what_would_stop_a_program_is_a_break():
    released = {"GET /a": [], "POST /b": ["201.id", "requires name"]}
    now = {"POST /b": ["201.url", "requires slug"], "GET /c": []}
    assert list(breaks(released, now)) == [
        "GET /a has gone.",
        "POST /b has lost 201.id.",
        "POST /b now requires slug.",
    ]
