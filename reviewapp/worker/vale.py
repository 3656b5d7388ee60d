"""Runs Vale on a revision's documents."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec
from django.core.cache import cache

from reviewapp.engine import operations
from reviewapp.engine.calls import TimeLimit
from reviewapp.models import Rendering, StoredFile
from reviewapp.worker.team_files import TeamFiles
from rules.checks.config import Config
from rules.checks.finding import Finding
from rules.checks.vale import program
from rules.checks.vale.alerts import Alert, is_on
from rules.checks.vale.setup import Setup

REMEMBERED_SECONDS = 24 * 3600


@dataclass
class ValeRun:
    team_files: TeamFiles
    config: Config
    problems: list[str] = field(default_factory=list)  # what could not be run, and why

    def findings(self, documents: Mapping[StoredFile, Rendering]) -> dict[StoredFile, list[Finding]]:
        """Check documents that have different paths. Vale has a time limit of its own."""
        setups, covered = {}, defaultdict(list)
        for file in documents if is_on(self.config) else ():
            if not self.team_files.is_word_list(file) and (setup := self.team_files.vale_setup(file.path)):
                setups[id(setup)] = setup
                covered[id(setup)].append(file)
        found = {}
        for key, files in covered.items():
            alerts, limit = self._alerts(setups[key], files), TimeLimit.for_job()
            for file in (file for file in files if alerts[file]):
                subject = operations.CheckInput(bytes(documents[file].packed), file.path, self.config)
                found[file] = limit.run(operations.vale_findings, subject, alerts[file])
        return found

    def _alerts(self, setup: Setup, files: list[StoredFile]) -> dict[StoredFile, list[Alert]]:
        """Vale reads only the files that it has not lately read with this set-up."""
        state = hashlib.sha256(msgspec.msgpack.encode(setup)).hexdigest()
        names = {file: f"{state}:{file.blob_id}:{file.encoding}:{file.path}" for file in files}
        keys = {
            file: f"vale-alerts:{hashlib.sha256(name.encode()).hexdigest()}" for file, name in names.items()
        }
        known = cache.get_many(keys.values())
        if new := {file.path: file.text for file in files if keys[file] not in known}:
            limit = TimeLimit.for_job()  # Vale is stopped first, so that it does not outlive its sandbox
            outcome = limit.run(program.run, setup, new, limit.seconds * 0.9)
            fresh = {keys[file]: outcome.alerts.get(file.path, []) for file in files if file.path in new}
            self.problems += [problem for problem in outcome.problems if problem not in self.problems]
            if not outcome.problems:
                cache.set_many(fresh, REMEMBERED_SECONDS)
            known |= fresh
        return {file: known[key] for file, key in keys.items()}
