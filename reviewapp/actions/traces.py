"""Finds a person in stored text, and gives it back without them."""

import re
from typing import Any

from reviewapp.actions.users import ERASED_DOMAIN
from reviewapp.models import User

NAME = "Former user"
PLACE_KEYS = {"path", "paths", "old_path", "branch", "ref", "remote", "url"}


class Traces:
    """A name alone may be an everyday word, so it goes only from where Galley itself put it."""

    def __init__(self, user: User) -> None:
        aliases, self.handle = user.actor.aliases.all(), user.actor.handle
        self.names = {user.actor.name, *(alias.name for alias in aliases if alias.name)}
        old = {alias.address for alias in aliases if alias.address}
        passed_on = User.objects.filter(email__in=old).values_list("email", flat=True)
        self.addresses = {user.email} | old.difference(passed_on)
        # No other handle begins with an underscore.
        self.new_address, self.new_handle = f"former-{user.pk}{ERASED_DOMAIN}", f"_former-{user.pk}"
        name, address, handle = _any_of(self.names), _any_of(self.addresses), re.escape(self.handle)
        self.anywhere = [
            (re.compile(rf'(?<=class="mention" title=")[^"]*(?=">@{handle}<)', re.IGNORECASE), NAME),
            (re.compile(rf"(?m)(?<=-by: )[^<\n]+(?= <{address}>)|{name}(?= (?:<|&lt;){address})"), NAME),
            (re.compile(rf"(?i)(?<![\w.+-]){address}(?![\w-]|\.\w)"), self.new_address),
            (re.compile(rf"(?i)(?<![\w.])@{handle}(?![\w-])"), f"@{self.new_handle}"),
        ]
        self.in_a_sentence = re.compile(rf"(?<![\w/]){name}(?![\w/]|\.\w)")  # and not in a path

    def from_text(self, text: str, *, names_too: bool) -> str:
        for pattern, replacement in self.anywhere:
            text = pattern.sub(replacement, text)
        return self.in_a_sentence.sub(NAME, text) if names_too else text

    def from_json(self, value: Any, key: str = "", *, names_too: bool) -> Any:
        match value:
            case dict():
                return {name: self.from_json(each, name, names_too=names_too) for name, each in value.items()}
            case list():
                addresses = list(self.addresses)
                return [
                    self.from_json(each, key, names_too=names_too) for each in value if each not in addresses
                ]
            case str() if key in PLACE_KEYS:
                return value
            case str() if key == "handle" and value == self.handle:
                return self.new_handle
            case str() if key in ("name", "names"):
                parts = [value] if value in self.names else re.split("(, | and )", value)
                value = "".join(NAME if part in self.names else part for part in parts)
        return self.from_text(value, names_too=names_too) if isinstance(value, str) else value


def _any_of(texts: set[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(texts, key=len, reverse=True)))})"
