"""The work that runs in a sandbox. It has no Django, and takes and gives only plain values."""

from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network
from typing import TYPE_CHECKING, Any

import msgspec

from rules import diff
from rules.checks import engine, model_job
from rules.checks.config import Config
from rules.checks.context import Choices, Context, LinkStatus, Template
from rules.checks.custom import CustomRule
from rules.checks.finding import Finding
from rules.checks.memory import Memory
from rules.checks.safety.result import Change
from rules.checks.vale import alerts
from rules.document import Block, BlockKind, Document, Include, Settings
from rules.edits import Edit, plan
from rules.english.word_choice import Words
from rules.errors import RulesError
from rules.formats import parse
from rules.formats.registry import PLAIN_TEXT
from rules.merge import merge
from rules.siblings.extraction import extract_text
from rules.siblings.history import with_history
from rules.siblings.indexed_text import NO_TEXT, Sibling
from rules.siblings.indexed_text import unpack as unpack_text
from rules.siblings.templates import Requirements, requirements_of
from rules.sites.detection import Reading
from rules.sites.includes import code_html, selected_spans
from rules.sites.summary import Summary
from rules.sites.tree import Tree
from rules.text import Span

if TYPE_CHECKING:
    from rules.conversion import Converted

Packed = tuple[str, bytes]  # with its path
Part = tuple[Span, str, tuple[Include, ...]]  # of an included file, with its page and its own includes

_SMALL = 2**20  # bytes of a packed document that is worth keeping between calls
_memory = Memory()


@dataclass(frozen=True)
class Source:
    """A text, and how to parse it."""

    text: str
    path: str
    syntax: str
    max_nesting: int
    settings: Settings | None = None

    def parse(self, *, html: bool = True) -> Document:
        return parse(
            self.text, self.path, self.syntax, settings=self.settings, html=html, max_nesting=self.max_nesting
        )


@dataclass(frozen=True)
class Page:
    html: str
    outline: list[tuple[int, str, str]]
    summary: dict[str, Any]
    packed: bytes


@dataclass(frozen=True)
class Sentences:
    packed: bytes
    keys: list[tuple[int, bool]]  # each with whether it is of an earlier wording


@dataclass(frozen=True)
class RelatedDocuments:
    """What a document is compared with: the template's document, and its siblings' sentences and its own."""

    template: Packed | None
    siblings: Sequence[Packed] = ()
    sentences: bytes | None = None


@dataclass(frozen=True)
class CheckInput:
    """A document to check, and what is round it."""

    packed: bytes
    path: str
    config: Config
    tree: Tree = field(default_factory=Tree)
    related: RelatedDocuments | None = None

    def context(self, outside: Mapping[str, LinkStatus] | None = None) -> Context:
        document = (_unpack_recent if len(self.packed) < _SMALL else unpack)(self.packed)
        context = Context(document, self.path, self.config, self.tree, outside or {}, memory=_memory)
        if (related := self.related) is None:
            return context
        return replace(
            context,
            template=related.template and Template(related.template[0], unpack(related.template[1])),
            siblings=[Sibling(path, unpack_text(packed)) for path, packed in related.siblings],
            text=unpack_text(related.sentences) if related.sentences else None,
        )


def unpack(packed: bytes) -> Document:
    return msgspec.msgpack.decode(packed, type=Document)


_unpack_recent = lru_cache(maxsize=2)(unpack)  # a document and its base
_recent: deque[tuple[CheckInput, Context]] = deque(maxlen=4)


def bare(text: str) -> Document:
    return Document(text, PLAIN_TEXT, "", ())


def render(source: Source) -> Page:
    document = source.parse()
    outline = [(heading.level, heading.anchor, heading.text.strip()[:200]) for heading in document.headings]
    packed = msgspec.msgpack.encode(replace(document, html=""))  # the HTML is stored beside it
    return Page(document.html, outline, _summary(document), packed)


def summaries(pages: Sequence[tuple[str, str, Reading]], max_nesting: int) -> dict[str, dict[str, Any]]:
    """Summarise each (path, text, reading) that can be parsed."""
    found = {}
    for path, text, (syntax, settings) in pages:
        with suppress(RulesError):
            found[path] = _summary(
                parse(text, path, syntax, settings=settings, html=False, max_nesting=max_nesting)
            )
    return found


def _summary(document: Document) -> dict[str, Any]:
    stored: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(Summary.of(document), order="sorted"))
    return stored


def included_parts(source: Source, include: Include) -> list[Part]:
    """Render the parts of a text that an include asks for, each with offsets from its own start."""
    parts = [((start, end), source.text[start:end]) for start, end in selected_spans(source.text, include)]
    if include.language is not None:
        return [(span, code_html(text, include.language), ()) for span, text in parts]
    pages = ((span, replace(source, text=text).parse()) for span, text in parts)
    return [(span, page.html, page.includes) for span, page in pages]


def preview(source: Source, config: Config) -> tuple[str, list[Finding]]:
    """Text that is not saved. Links are left to the real check, which knows the other files."""
    document = source.parse()
    findings = engine.run_all(Context(document, source.path, config, memory=_memory))
    return document.html, [finding for finding in findings if not finding.rule.startswith("links.")]


def edits_for_fix(source: Source, change: Change) -> list[Edit]:
    """Return the edits that make a finding's fix in text that is not saved."""
    return plan(source.parse(html=False), *change)


def html_of(source: Source) -> str:
    return source.parse().html


def sentences(packed: bytes, path: str, earlier: bytes | None) -> Sentences:
    """`earlier` holds the sentences of an earlier version, from which these get their history."""
    text = extract_text(unpack(packed), path)
    if earlier:
        text = with_history(text, unpack_text(earlier))
    keys = {(key, False) for sentence in text.sentences for key in sentence.keys}
    keys |= {(key, True) for sentence in text.sentences for key in sentence.former_keys}
    return Sentences(text.pack(), sorted(keys))


def no_sentences() -> Sentences:
    return Sentences(NO_TEXT.pack(), [])


def demands(template: bytes) -> Requirements:
    return requirements_of(unpack(template))


def check(job: str, subject: CheckInput, outside: Mapping[str, LinkStatus]) -> list[Finding]:
    """Run one category. The jobs of a revision share a context where they can, and so its analysis."""
    context = next((each for other, each in _recent if other == subject and each.outside == outside), None)
    if context is None:
        context = subject.context(outside)
        if len(subject.packed) < _SMALL and subject.related is None and not subject.tree.pages:
            _recent.append((subject, context))
    return engine.run_category(job, context)


def vale_findings(subject: CheckInput, found: Sequence[alerts.Alert]) -> list[Finding]:
    return alerts.findings_of(found, subject.context())


def sentences_to_read(subject: CheckInput, base: CheckInput | None) -> list[Words]:
    return model_job.sentences_to_read(subject.context(), base.context() if base else None)


def model_findings(subject: CheckInput, choices: Choices) -> list[Finding]:
    return model_job.model_findings(subject.context(), choices)


def try_rule(rule: CustomRule, text: str) -> list[Finding]:
    return engine.try_rule(rule, Context(parse(text, "README.md", html=False)))


def rule_table(config: Config) -> list[dict[str, str]]:
    """Each built-in rule, with the level that is chosen for it and the one that it has otherwise."""
    otherwise = replace(
        config, rules={name: level for name, level in config.rules.items() if "." not in name}
    )
    return [
        {
            "id": rule.id,
            "job": rule.category,
            "summary": rule.summary,
            "chosen": (engine.level_of(rule, config) or "off") if rule.id in config.rules else "",
            "default": engine.level_of(rule, otherwise) or "off",
        }
        for rule in engine.all_rules()
    ]


def outside_links(packed: Sequence[bytes], allowed: Sequence[IPv4Network | IPv6Network]) -> list[str]:
    return [url for each in packed for url in engine.outside_links(unpack(each), allowed)]


def page_diff(old: tuple[bytes, str] | None, new: tuple[bytes, str] | None) -> diff.PageDiff:
    """Each side is a packed document with its HTML, or None for a file that is not there."""
    before, after = (_for_diff(*side) if side else bare("") for side in (old, new))
    return diff.page_diff(before, after)


class _BareBlock(msgspec.Struct, gc=False):
    kind: BlockKind
    start: int
    end: int
    language: str = ""


class _BareDocument(msgspec.Struct):
    source: str
    syntax: str
    blocks: list[_BareBlock]


def _for_diff(packed: bytes, html: str) -> Document:
    """Unpack only what a page's diff reads, in a tenth of the time: the source, and where code is."""
    document = msgspec.msgpack.decode(packed, type=_BareDocument)
    code = (each for each in document.blocks if each.kind == "code")
    blocks = tuple(Block(each.kind, each.start, each.end, (), language=each.language) for each in code)
    return Document(document.source, document.syntax, html, blocks)


def merge_preferring_upload(last_upload: str, current: str, upload: str) -> str:
    """`upload` with the edits that it lacks. Words that the writer has rewritten since are theirs."""
    return merge(last_upload, upload, current, prefer="ours").text


def to_markdown(draft: bytes | str, image_folder: str) -> "Converted":
    """Convert a Word file's bytes, or HTML."""
    from rules import conversion  # slow to import, and seldom needed

    if isinstance(draft, bytes):
        return conversion.from_word(draft, image_folder)
    return conversion.from_html(draft, image_folder)
