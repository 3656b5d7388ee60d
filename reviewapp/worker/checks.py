"""Runs one category of checks on every document of a revision."""

import hashlib
import logging
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace

from django.conf import settings
from django.core.cache import cache

from reviewapp.actions.checks import end_run, start_run
from reviewapp.engine import operations, sandbox
from reviewapp.engine.calls import TimeLimit, sandboxes
from reviewapp.engine.language_model import SLOWER
from reviewapp.engine.renderings import rendering_of
from reviewapp.http.client import Client
from reviewapp.http.link_checker import check_links
from reviewapp.models import CheckRun, Finding, Rendering, RevisionFile, StoredFile
from reviewapp.queries.files import config_with
from reviewapp.siblings.consistency import Relatives
from reviewapp.worker import language_model
from reviewapp.worker.file_trees import broken_without_a_page, trees_of
from reviewapp.worker.team_files import TeamFiles
from reviewapp.worker.vale import ValeRun
from rules.checks import vale
from rules.checks.context import LinkStatus
from rules.checks.finding import Finding as RuleFinding
from rules.checks.registry import MODEL_JOB
from rules.errors import RulesError
from rules.formats.registry import FORMATS
from rules.sites.tree import Tree
from rules.text import Lines

logger = logging.getLogger(__name__)

State = CheckRun.State
CONTEXT = 60
NEXT_SAVE_SECONDS = 600
REMEMBERED_SECONDS = {"ok": 24 * 3600, "broken": 60}  # a broken link may be mended at any moment


def check(run: CheckRun) -> None:
    if not start_run(run):
        return
    if run.revision.number > 1:  # someone is editing, and a sandbox remembers the paragraphs that passed
        sandboxes.keep_one(NEXT_SAVE_SECONDS)
    began = time.monotonic()
    findings: list[Finding] = []
    try:
        for finding in Checker(run).findings():
            findings.append(finding)
    except sandbox.TimedOut as limit:
        run.state, run.error = State.TIMED_OUT, f"It took over {limit}."
    except RulesError as error:
        run.state, run.error = State.CRASHED, error.message
    except sandbox.Crashed as crash:
        if not crash.raised:
            raise  # its process was killed, so the job is tried again
        logger.error("Check run %d crashed: %s", run.pk, crash)
        run.state, run.error = State.CRASHED, "A rule failed. The server's log has the details."
    end_run(run, findings, seconds=time.monotonic() - began)


class Checker:
    def __init__(self, run: CheckRun) -> None:
        review = run.revision.review
        self.run = run
        self.files = list(run.revision.files.all())
        self.bases = {file.document_id: file for file in run.revision.bases.all()}
        self.config = config_with(review.project.config, self.files)
        self.renderings: dict[StoredFile, Rendering] = {
            file: rendering_of(file, on_worker=True)
            for file in (*self.files, *self.bases.values())
            if file.syntax
        }
        self.tree, self.base_tree = trees_of(
            run.revision, self.files, list(self.bases.values()), with_links=run.job == "links"
        )
        self.team_files = TeamFiles(run.revision, self.files, list(self.bases.values()))
        self.vale: dict[StoredFile, list[RuleFinding]] = {}
        if run.job == "spelling":
            dictionaries = self.team_files.dictionaries
            self.tree = replace(self.tree, dictionaries=dictionaries)
            self.base_tree = replace(self.base_tree, dictionaries=dictionaries)
        self.vale_problems = self._run_vale() if run.job == vale.JOB else []
        self.time_limit = TimeLimit(settings.LIMITS.check_seconds * (SLOWER if run.job == MODEL_JOB else 1))

    def findings(self) -> Iterator[Finding]:
        self.run.error = broken_without_a_page(self.tree, self.config)
        if self.vale_problems:
            self.run.state, self.run.error = State.CRASHED, " ".join(self.vale_problems)[:2000]
        outside = self._outside_links()
        relatives = Relatives(self.run.revision, self.files) if self.run.job == "consistency" else None
        for file in (file for file in self.files if file.syntax and not self.team_files.is_word_list(file)):
            if (rendering := self.renderings[file]).error:
                self.run.state = State.TIMED_OUT if rendering.timed_out else State.CRASHED
                self.run.error = f"{file.path} could not be checked. {rendering.error}"
                continue
            base = self.bases.get(file.document_id)
            if self.run.job == MODEL_JOB:
                yield from self._model_findings(file, base)
                continue
            related = relatives.of(file, base) if relatives else None
            found = self._found_in(file, self.tree, outside, related)
            related = related and replace(related, sentences=None)  # they are not the base's
            had = self._found_in(base, self.base_tree, outside, related) if base and found else []
            known, lines = {finding.fingerprint for finding in had}, Lines(file.text if found else "")
            yield from (
                self._row(file, lines, finding, finding.fingerprint not in known) for finding in found
            )

    def _found_in(
        self,
        file: StoredFile,
        tree: Tree,
        outside: Mapping[str, LinkStatus],
        related: operations.RelatedDocuments | None,
    ) -> list[RuleFinding]:
        rendering = self.renderings.get(file)
        has_work = {"consistency": related is not None, "evidence": tree.complete}.get(self.run.job, True)
        if rendering is None or rendering.error or not has_work:
            return []
        config = self.team_files.with_vocabulary(self.config, file.path, self.run.job)
        subject = operations.CheckInput(bytes(rendering.packed), file.path, config, tree, related)
        return self.time_limit.run(operations.check, self.run.job, subject, outside) + self.vale.get(file, [])

    def _model_findings(self, file: RevisionFile, base: StoredFile | None) -> Iterator[Finding]:
        """All are new, since the model reads only the paragraphs that differ from the base."""
        config = self.team_files.with_vocabulary(self.config, file.path, "spelling")
        subject = operations.CheckInput(bytes(self.renderings[file].packed), file.path, config)
        earlier = self.renderings.get(base) if base else None
        before = replace(subject, packed=bytes(earlier.packed)) if earlier and not earlier.error else None
        found = language_model.findings_in(file.document_id, subject, before, self.time_limit)
        lines = Lines(file.text if found else "")
        return (self._row(file, lines, finding, is_new=True) for finding in found)

    def _run_vale(self) -> list[str]:
        """Note Vale's findings, and return what it could not run."""
        own, earlier = ValeRun(self.team_files, self.config), ValeRun(self.team_files, self.config)
        for program, files in (own, self.files), (earlier, self.bases.values()):
            parsed = (file for file in files if file.syntax and not self.renderings[file].error)
            self.vale |= program.findings({file: self.renderings[file] for file in parsed})
        return own.problems  # a revision may have mended what Vale cannot read in its base

    def _outside_links(self) -> dict[str, LinkStatus]:
        if self.run.job != "links" or not settings.CHECK_OUTSIDE_LINKS:
            return {}
        packed = [
            bytes(r.packed) for file, r in self.renderings.items() if file in self.files and not r.error
        ]
        client = Client(settings.LIMITS)
        urls = self.time_limit.run(operations.outside_links, packed, client.guard.allowed)
        keys = {url: f"link-status:{hashlib.sha256(url.encode()).hexdigest()}" for url in urls}
        cached = cache.get_many(keys.values())
        # Half of the time, so that slow hosts end as "could not check", not as a timed-out job.
        unknown = [url for url, key in keys.items() if key not in cached]
        fresh = check_links(unknown, client, self.time_limit.seconds_left / 2)
        for url, status in fresh.items():
            if status.state != "unknown":
                cache.set(keys[url], status, REMEMBERED_SECONDS[status.state])
        return {url: cached[key] for url, key in keys.items() if key in cached} | fresh

    def _row(self, file: RevisionFile, lines: Lines, found: RuleFinding, is_new: bool) -> Finding:
        line, column = lines.position(found.start)
        before, quote, after = FORMATS[file.syntax].in_its_line(file.text, found.start, found.end, CONTEXT)
        return Finding(
            run=self.run,
            file=file,
            rule=found.rule,
            severity=found.severity,
            message=found.message,
            start=found.start,
            end=found.end,
            line=line,
            column=column,
            quote=quote[:300],
            before=before,
            after=after,
            fixes=[{"text": fix.text, "safe": fix.safe} for fix in found.fixes],
            fingerprint=found.fingerprint,
            is_about_document=found.is_about_document,
            is_new=is_new,
        )
