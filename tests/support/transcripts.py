"""Runs a page's examples as they are written, in one real shell, and compares what they print."""

import os
import re
import subprocess
from pathlib import Path

from tests.support.server import GALLEY

DOCS = Path(__file__).parents[2] / "docs"
ENDED = "-- ended with "


def matches(shown, actual):
    """In what the docs show, "…" stands for any text, and on a line of its own for any lines."""
    parts = (
        r"(?:.*\n)*" if line == "…\n" else ".*".join(map(re.escape, line.split("…")))
        for line in shown.splitlines(keepends=True)
    )
    return bool(re.fullmatch("".join(parts), actual))


class Page:
    """A test takes its code blocks in order, and must take them all."""

    def __init__(self, name, folder, **environment):
        self.blocks = re.findall(
            r"^```(\w*)\n(.*?)^```$", (DOCS / name).read_text(), re.MULTILINE | re.DOTALL
        )
        path = f"{GALLEY.parent}{os.pathsep}{os.environ['PATH']}"
        self.shell = subprocess.Popen(
            ["timeout", "240", "sh"],
            cwd=folder,
            env={"PATH": path, "HOME": str(folder), "LANG": "C.UTF-8", **environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def __enter__(self):
        return self

    def __exit__(self, kind, *error):
        self.shell.communicate()
        assert kind or not self.blocks, f"No test ran this example:\n{self.blocks[0][1]}"

    def take(self, language):
        found, text = self.blocks.pop(0)
        assert found == language, text
        return text

    def run_next(self):
        before, *steps = re.split(r"^\$ ", self.take("console"), flags=re.MULTILINE)
        assert not before
        for step in steps:
            command, shown = step.split("\n", 1)
            printed, status = self._run(command)
            assert status == 0, f"$ {command}\n{printed}"
            assert matches(shown, printed), f"$ {command}\n{printed}"

    def _run(self, command):
        self.shell.stdin.write(f'{{ {command}\n}} </dev/null; echo "{ENDED}$?"\n')
        self.shell.stdin.flush()
        printed = ""
        for line in self.shell.stdout:
            text, ended, status = line.partition(ENDED)
            printed += text
            if ended:
                return printed, int(status)
        raise AssertionError(f"The shell ended at:\n$ {command}\n{printed}")
