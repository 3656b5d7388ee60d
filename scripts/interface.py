"""Prints the public interface as JSON: each command's options, the rules, and each API call's fields.

python -m scripts.interface

Each release keeps its own in tests/serve/releases, and a test finds that nothing in it has gone.
"""

import json
import os
from collections.abc import Iterator
from typing import Any

import click
import django

from reviewapp.cli import main as galley
from rules.checks.engine import all_rules

Schema = dict[str, Any]
Interface = dict[str, list[str]]
REQUIRED = "requires "


def commands(command: click.Command, name: str) -> Iterator[tuple[str, list[str]]]:
    options = (each for each in command.params if isinstance(each, click.Option))
    yield name, sorted(flag for option in options for flag in (*option.opts, *option.secondary_opts))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in command.list_commands(context):
            if inner := command.get_command(context, word):
                yield from commands(inner, f"{name} {word}")


def fields(
    shape: dict[str, Any], shapes: dict[str, Any], path: str, within: tuple[str, ...] = ()
) -> set[str]:
    """Return the dotted name of every field at or under `path`."""
    if reference := shape.get("$ref"):
        name = reference.rpartition("/")[2]
        return set() if name in within else fields(shapes[name], shapes, path, (*within, name))
    inner = [(f"{path}.{name}", each) for name, each in shape.get("properties", {}).items()]
    inner += [(path, each) for key in ("allOf", "anyOf", "oneOf") for each in shape.get(key, ())]
    inner += [(path, shape["items"])] if "items" in shape else []
    return {path}.union(*(fields(each, shapes, name, within) for name, each in inner))


def parts_of(call: Schema, shapes: Schema) -> Iterator[str]:
    for parameter in call.get("parameters", ()):
        yield f"{parameter['in']}.{parameter['name']}"
    for kind, body in call.get("requestBody", {}).get("content", {}).items():
        yield kind
        yield from fields(body["schema"], shapes, "body")
        shape = shapes.get(body["schema"].get("$ref", "").rpartition("/")[2], body["schema"])
        yield from (REQUIRED + name for name in shape.get("required", ()))
    for status, answer in call["responses"].items():
        if status.startswith("2"):
            yield status
            for body in answer.get("content", {}).values():
                yield from fields(body.get("schema", {}), shapes, status)


def interface() -> Interface:
    from reviewapp.api.reference import document

    schema = document()
    calls = {
        f"{method.upper()} {path}": sorted(set(parts_of(call, schema["components"]["schemas"])))
        for path, methods in schema["paths"].items()
        for method, call in methods.items()
    }
    return dict(commands(galley, "galley")) | {"rules": sorted(rule.id for rule in all_rules())} | calls


def breaks(released: Interface, now: Interface) -> Iterator[str]:
    """Name what has gone since a release, and the fields that a call has come to require."""
    for name, parts in released.items():
        if name not in now:
            yield f"{name} has gone."
            continue
        for part in sorted(set(parts) ^ set(now[name])):
            if part.startswith(REQUIRED) and part in now[name]:
                yield f"{name} now {part}."
            elif not part.startswith(REQUIRED) and part in parts:
                yield f"{name} has lost {part}."


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")
    django.setup()
    lines = (f"{json.dumps(name)}: {json.dumps(parts)}" for name, parts in interface().items())
    print("{\n" + ",\n".join(lines) + "\n}")
