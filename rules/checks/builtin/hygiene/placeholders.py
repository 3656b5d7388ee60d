"""Rules for TODOs, placeholders, and notes to the author."""

import re
from collections.abc import Callable, Iterator

from rules.checks import Context, Hit, rule
from rules.checks.builtin.links.targets import target_span
from rules.checks.helpers import quoted
from rules.checks.prose import passages_where
from rules.document import Style
from rules.passages import Passage
from rules.sentences import split_sentences

_TODO = re.compile(
    r"(?<![\w/.\"“'‘-])(?:TODO|FIXME|TBD|TKTK|XXX(?=:)|(?:Todo|todo|ToDo)(?=:))(?![\w/\"”'’-]|\.\w)"
)
_TODO_CUES = ("TODO", "FIXME", "TBD", "TKTK", "XXX:", "odo:", "ToDo:")
_NAMES_A_TODO = re.compile(r" (?:list|app|item|comment|note|marker|file|tag|and|or)s?\b", re.IGNORECASE)
_IN_A_SENTENCE = re.compile(r"[a-z](?<!\bis)(?<!\bare)(?<!\bstill) $")  # "remove the old TODO"

_PLACEHOLDER = re.compile(
    r"\blorem ipsum dolor(?: sit amet)?\b|(?<![\w,] )\b(?-i:Lorem) ipsum\b"
    r"|[\[{](?:(?:insert|add|enter|put) (?:[\w'’/-]+ ){0,6}here|insert [\w'’/ -]{2,50}"
    r"|(?:your|project|company|author|product)[ _](?:[\w'’-]+[ _]){0,2}(?:name|title|email|here)"
    r"|(?:more )?(?:information|citation|link|description) needed|link(?: here)?|placeholder)[\]}]",
    re.IGNORECASE,
)
_PLACEHOLDER_TARGET = re.compile(
    r"(?:url|link|todo|tbd|xxx+|(?:insert|your|add)[-_](?:\w+[-_])?(?:link|url)(?:[-_]here)?|(?:link|url)[-_]here)",
    re.IGNORECASE,
)

_PART = r"(?:(?:sub)?section|paragraph|part|page|chapter|readme|document|space|area|placeholder|template)"
_TELL = r"(?:describe|explain|summari[sz]e|outline|introduce|mention|tell|state|discuss|document)"
_FILL = rf"(?:{_TELL}|list|provide|include|contain|give|show|cover|add|write|detail)"
_CONTENT = (
    r"(?:description|summary|overview|introduction|instructions|screenshots?|content|text|details"
    r"|explanation|examples?|steps|title|diagram|paragraph|documentation|information"
    r"|dependencies|requirements|prerequisites|features|results|contributors|links? to)"
)
_WRITING = r"(?:description|summary|overview|introduction|explanation|instructions|a few (?:words|sentences))"
_MAX_NOTE = 300  # characters
_WORDS = r"(?:[\w'’,/-]+ )"
_HERE = rf"(?:here|in this {_PART})(?=[.!]|$)"
_WORK = r"(?:project|model|library|tool|package|app|dataset)"
_HOW = r"(?:\w+ly |also )?"
_OUGHT = r"(?:should|must|needs? to|ought to|ha(?:s|ve) to)"
_OPENING = r"(?:please |briefly |here,? )*"
# Slow to compile, so it is left as text until a sentence has a cue.
_TO_THE_AUTHOR = "|".join(
    (
        rf"(?:this|the following) {_PART} {_OUGHT} {_HOW}{_FILL}\b",
        rf"this {_PART} (?:still )?(?:needs to|should|is yet to|has to) be (?:written|filled|completed)",
        rf"use this {_PART} to {_HOW}{_FILL}\b",
        rf"in this {_PART},? (?:you should |please )?{_HOW}(?:{_TELL}|list|provide)\b",
        rf"(?:here,?|this (?:{_PART} )?is where) you (?:should |can |would )?{_HOW}"
        r"(?:describe|explain|summari[sz]e)\b",
        rf"(?:the|this) (?:overview|introduction|summary|abstract) should {_HOW}{_TELL} "
        rf"{_WORDS}{{0,6}}your {_WORK}\b",
        rf"{_OPENING}(?:write|say) (?:something|a bit|a few (?:words|lines|sentences)) about your {_WORK}\b",
        rf"(?:you should )?{_OPENING}{_TELL} {_WORDS}{{1,14}}{_HERE}",
        rf"{_OPENING}(?:add|insert|put|write|provide|enter|include|list) {_WORDS}{{0,4}}{_CONTENT} "
        rf"{_WORDS}{{0,8}}{_HERE}",
        rf"{_OPENING}(?:describe|explain) (?:what|how|why) {_WORDS}{{0,6}}your "
        rf"{_WORK}\b",
        rf"{_OPENING}(?:(?:write|provide|add|give) )?an? (?:short|brief|one-line|longer) "
        rf"(?:description|summary|overview) of (?:what )?your {_WORK}\b",
        rf"{_OPENING}(?:write|provide|add|give|include) (?:an? |some )?(?:short |brief |detailed )?"
        rf"(?:instructions|description|summary|overview|explanation) (?:on|of|for|about) "
        rf"(?:how|what|why) {_WORDS}{{0,6}}your {_WORK}\b",
        rf"{_WORDS}{{0,4}}{_CONTENT} {_WORDS}{{0,4}}(?:goes|go|will go|should go) here(?=[.!]|$)",
        rf"{_OPENING}(?:remove|delete) this (?:{_PART}|note|notice) (?:if|before|when|once|after)\b",
        rf"{_OPENING}replace this (?:{_PART}|text)\b",
        rf"{_OPENING}fill (?:(?:in|out) this {_PART}|this {_PART} in)\b",
        r"note to (?:self|(?:the )?(?:author|writer|editor)s?)\b",
    )
)
# In any order, a sentence to the author has a place in the document, and a demand to write something.
_PLACE = rf"\b(?:here|this {_PART})\b(?! that|'s| is an?\b)"
_ORDER = (
    r"(?:^|, |\b(?:you (?:should|must|need to|ought to|will want to)|(?:remember|forget|sure|place|space) to"
    rf"|is where (?:you|to)(?: should)?) ){_OPENING}{_HOW}"
)
_OBJECT = r"(?:the|an?|any|all|each|some|your|its|what|how|why|who|which|where|when|users|briefly|here)\b"
_TOLD = r"(?:described|explained|summari[sz]ed|outlined|introduced|mentioned|discussed|documented)"
_DEMAND = "|".join(
    (
        rf"{_ORDER}(?:{_TELL}|(?:write|talk) about),? {_OBJECT}",
        rf"{_ORDER}(?:add|insert|put|write|provide|include|list|give) {_WORDS}{{0,4}}{_WRITING}\b",
        rf"\b(?:{_OUGHT}|to) {_HOW}be {_HOW}{_TOLD} (?:here|in this)",
        rf"^(?:here|in this {_PART}),? .*\b{_OUGHT} {_HOW}be {_HOW}{_TOLD}",
        rf"\b{_WRITING}\b.*\b(?:belongs?|(?:should|must) go|{_OUGHT} be (?:added|written|given|put)) ",
        rf"^here (?:goes|belongs) {_WORDS}{{0,4}}{_WRITING}\b",
        rf"is what this {_PART} {_OUGHT} {_FILL}|, this {_PART} {_OUGHT} {_HOW}{_FILL}\b",
    )
)
_FROM_FIRST_WORD = re.compile(r"\w.*")
_CUE = re.compile(rf"here\b|your {_WORK}|this (?:{_PART}|note|notice|text)|following {_PART}|note to")


@rule(
    "hygiene.todo",
    summary="A TODO is on the page",
    why="Readers see it. Do the work, or move the note into a comment or a tracker.",
    bad="Set the limit. ⟦TODO⟧: say which.",
    good="Set the limit. <!-- TODO: say which -->",
)
def todo(context: Context) -> Iterator[Hit]:
    for passage in _unless_template(context, _with_a_todo):
        text = passage.text
        for match in _TODO.finditer(text):
            start, end = match.span()
            has_note = match[0] == "TBD" or text.startswith((":", "(", " -"), end)
            is_within = _IN_A_SENTENCE.search(text, max(0, start - 2), start) and not passage.style_at(start)
            is_subject = _NAMES_A_TODO.match(text, end) or (is_within and not has_note)
            is_title = passage.block.kind == "heading" and match[0] == "TODO" and not has_note
            is_value = passage.block.kind == "cell" and match[0] == "TBD"
            if not (is_subject or is_title or is_value) and (span := passage.span(start, end)):
                yield Hit(*span, f"A {match[0].upper()} is left on the page.")
    for tag in context.document.tags:
        if tag.kind == "directive" and tag.name == "todo":
            yield Hit(tag.start, min(tag.end, tag.start + len(".. todo::")), "A TODO is left on the page.")


@rule(
    "hygiene.placeholder",
    summary="A placeholder is not filled in",
    why="It came with a template, and tells the reader nothing.",
    bad="Write to ⟦[insert address here]⟧ for help.",
    good="Write to the mailing list for help.",
)
def placeholder(context: Context) -> Iterator[Hit]:
    for passage in _unless_template(context, _with_a_placeholder):
        for match in _PLACEHOLDER.finditer(passage.text):
            if span := passage.span(*match.span()):
                yield Hit(*span, f"{quoted(match[0])} is a placeholder.")
    for link in () if _is_template(context) else context.document.links:
        if _PLACEHOLDER_TARGET.fullmatch(link.target):
            yield Hit(*target_span(link), f"The address {quoted(link.target)} is a placeholder.")


@rule(
    "hygiene.author_note",
    summary="A sentence speaks to the author, not the reader",
    why="It is a template's instruction, left where the real text belongs.",
    bad="## Training\n\n⟦This section should describe how to train your model.⟧",
    good="## Training\n\nThis section describes how to train your model.",
)
def author_note(context: Context) -> Iterator[Hit]:
    for passage in _unless_template(context, _with_a_note):
        for sentence in _notes_in(passage):
            here = sentence[0].rfind(" here")
            points_at_link = here >= 0 and passage.style_at(sentence.start() + here + 1) & Style.LINK
            if not points_at_link and (span := passage.span(*sentence.span())):
                yield Hit(*span, "This sentence speaks to the author. Replace it with the real text.")


@passages_where
def _with_a_todo(passage: Passage) -> bool:
    return any(cue in passage.text for cue in _TODO_CUES)


@passages_where
def _with_a_placeholder(passage: Passage) -> bool:
    return "[" in passage.text or "{" in passage.text or "lorem" in passage.text.lower()


@passages_where
def _with_a_note(passage: Passage) -> bool:
    return any(_notes_in(passage))


def _notes_in(passage: Passage) -> Iterator[re.Match[str]]:
    for start, end in split_sentences(passage.text) if _CUE.search(passage.text.lower()) else ():
        sentence = _FROM_FIRST_WORD.search(passage.text, start, end)
        if sentence and _speaks_to_the_author(sentence[0].rstrip().lower()):
            yield sentence


def _speaks_to_the_author(sentence: str) -> bool:
    if re.match(_TO_THE_AUTHOR, sentence):
        return True
    is_closed = len(sentence) < _MAX_NOTE and not sentence.endswith((":", "?"))  # else it leads to an example
    is_narrated = re.search(r"\b(?:we|i|us|our|issues?|bugs?)\b", sentence)  # or asks the reader for a report
    return bool(
        is_closed and not is_narrated and re.search(_PLACE, sentence) and re.search(_DEMAND, sentence)
    )


def _unless_template(context: Context, chosen: Callable[[Context], list[Passage]]) -> list[Passage]:
    return [] if _is_template(context) else chosen(context)


def _is_template(context: Context) -> bool:
    """Return whether the file is a template, such as `.github/ISSUE_TEMPLATE/bug.md`."""
    return any(
        re.search(r"(?:^|[_.-])template(?:\.|$)", part) for part in context.path.lower().split("/")[-2:]
    )
