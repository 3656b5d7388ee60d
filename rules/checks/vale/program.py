"""Running the `vale` program on a copy of some documents and their set-up."""

import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rules.checks.vale.alerts import Alert
from rules.checks.vale.confinement import INERT_RULE, MOST_STEPS_UP, confined, rule_name
from rules.checks.vale.setup import Setup, is_settings
from rules.errors import RulesError
from rules.text import with_lf

NOT_INSTALLED = "Vale is not installed. Put `vale` on the PATH: conda-forge and vale.sh have it."
BATCH = 500  # files, so that the command line is not too long
MOST_SCRIPTED_FIXES = 20  # since each takes a process

_PROGRAMS = ("vale", "rst2html", "asciidoctor", "ruby", "mdx2vast", "node")
_SCRIPT_RULE = re.compile(r"(?m)^extends:\W*script\b")


@dataclass
class Outcome:
    alerts: dict[str, list[Alert]] = field(default_factory=dict)  # by path
    problems: list[str] = field(default_factory=list)  # what could not be run, and why


def find(program: str) -> str | None:
    return shutil.which(program, path=_search_path())


def run(setup: Setup, documents: Mapping[str, str], seconds: float) -> Outcome:
    """Check texts, given by their path. A rule, a file or a format that fails does not stop the others."""
    from rules.checks.vale.landlock import confined_to

    if not (program := find("vale")):
        return Outcome(problems=[f"The rules of {setup.path} were not run. {NOT_INSTALLED}"])
    outcome = Outcome(problems=list(setup.problems))
    texts = {path: with_lf(text) for path, text in documents.items() if not is_settings(path)}
    with tempfile.TemporaryDirectory(prefix="galley-vale-") as folder:
        copy = _Copy(program, Path(folder).resolve(), setup, seconds, outcome)
        try:
            copy.write(texts | confined(setup, outcome.problems))
        except OSError as error:
            return Outcome(problems=[f"Vale's files could not be written: {error.strerror}."])
        confined_to(copy.home, filter(None, map(find, _PROGRAMS)), lambda: copy.check([*texts]))
    outcome.problems = list(dict.fromkeys(outcome.problems))
    return outcome


def _search_path() -> str:
    """Return the PATH, and the folder of docutils' `rst2html`, which Vale reads reStructuredText with."""
    folders = [str(Path(sys.executable).parent), *os.get_exec_path()]
    return os.pathsep.join(folder for folder in folders if Path(folder).is_absolute())


class _Copy:
    """A project's files in a temporary folder. They lie so deep that no allowed `..` leads out of it."""

    def __init__(self, program: str, home: Path, setup: Setup, seconds: float, outcome: Outcome) -> None:
        self.home, self._top = home, home.joinpath(*"_" * MOST_STEPS_UP)
        self._program, self._ini, self._styles = program, self._top / setup.path, self._top / setup.folder
        self._seconds, self._end, self._outcome = seconds, time.monotonic() + seconds, outcome
        self._scripted: dict[tuple[str, str], list[str]] = {}

    def write(self, files: Mapping[str, str]) -> None:
        self._styles.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            (self._top / path).parent.mkdir(parents=True, exist_ok=True)
            (self._top / path).write_bytes(text.encode(errors="replace"))

    def check(self, documents: list[str]) -> None:
        by_suffix = defaultdict(list)
        for path in documents:
            by_suffix[posixpath.splitext(path)[1] or "other"].append(path)
        for suffix, paths in by_suffix.items():
            try:
                for at in range(0, len(paths), BATCH):
                    self._check_batch(paths[at : at + BATCH])
            except (RulesError, OSError) as error:
                self._outcome.problems.append(f"Vale could not check the {suffix} files: {error}")
            except subprocess.TimeoutExpired:
                message = f"Vale did not finish the {suffix} files in {self._seconds:.0f} s."
                self._outcome.problems.append(message)

    def _check_batch(self, paths: list[str]) -> None:
        # Sections match paths from the folder of the `.vale.ini`.
        names = {str((self._top / path).relative_to(self._ini.parent)): path for path in paths}
        while names and (done := self._vale("--no-exit", "--output=JSON", "--", *names)).returncode:
            self._leave_out_culprit(done.stderr.decode(errors="replace"), names)
        for name, alerts in json.loads(done.stdout).items() if names else ():
            self._outcome.alerts[names[name]] = [self._alert(alert) for alert in alerts]

    def _vale(self, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
        folders = dict.fromkeys(("HOME", "TMPDIR"), str(self.home))
        return subprocess.run(
            [self._program, "--no-global", f"--config={self._ini}", *arguments],
            cwd=self._ini.parent,
            env={"PATH": _search_path(), "LANG": "C.UTF-8", "DOCUTILSCONFIG": "", **folders},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=max(self._end - time.monotonic(), 0),
        )

    def _leave_out_culprit(self, output: str, names: dict[str, str]) -> None:
        """Name the document or the rules that stopped Vale, and take them out of the next attempt."""
        blamed, cause = _failure(output, self._top)
        if blamed in names:
            self._outcome.problems.append(f"Vale could not check {names.pop(blamed)}: {cause}.")
            return
        running = {file: file.read_text("utf-8") for file in sorted(self._styles.rglob("*.yml"))}
        if "check.Script." in output:  # Vale's stack trace, which names no rule
            rules = [file for file, text in running.items() if _SCRIPT_RULE.search(text)]
            cause = f"a script crashed Vale ({cause})"
        else:
            rules = [file for file, text in running.items() if file == Path(blamed) and text != INERT_RULE]
        if not rules:
            raise RulesError("vale_failed", f"{cause}.")
        named = ", ".join(rule_name(file.as_posix()) for file in rules)
        self._outcome.problems.append(f"{named} cannot run: {cause}.")
        for file in rules:
            file.write_text(INERT_RULE)

    def _alert(self, data: Mapping[str, Any]) -> Alert:
        """Return an alert. Where a script makes its replacements, Vale is asked for them."""
        alert = Alert.of(data)
        if alert.action[0] != "suggest" or not alert.action[-1].endswith(".tengo"):
            return alert
        key = alert.check, alert.match
        if key not in self._scripted and len(self._scripted) < MOST_SCRIPTED_FIXES:
            self._scripted[key] = []
            with suppress(ValueError, OSError, subprocess.TimeoutExpired):  # the alert stands without them
                answer = json.loads(self._vale("fix", json.dumps(data)).stdout)
                self._scripted[key] = answer["suggestions"] or []
        return replace(alert, action=("replace", *self._scripted.get(key, ())))


def _failure(output: str, top: Path) -> tuple[str, str]:
    """Return the file that Vale blames, and its reason."""
    error: dict[str, Any] = {"Text": output.strip().partition("\n\n")[0]}
    with suppress(ValueError):
        error = json.JSONDecoder().raw_decode(output.lstrip())[0]
    named = re.match(r"E100 \[(.*)\]", error["Text"])
    lines = (line for line in error["Text"].splitlines() if not line.startswith(("E100 [", "Execution stop")))
    cause = " ".join(" ".join(lines).split()).replace(f"{top}{os.sep}", "").rstrip(".")
    blamed = error.get("Path") or (named[1] if named else ".")
    return os.path.normpath(blamed), cause[:300] or "it stopped without a reason"
