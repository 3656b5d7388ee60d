"""What became of the words that a reviewer commented on."""

from rules.feedback.dictation import asked_for, objected_to
from rules.feedback.passages import Passage, folded
from rules.feedback.rewording import is_mended
from rules.feedback.verdicts import Outcome, Remark, Verdict, judge

__all__ = [
    "Outcome",
    "Passage",
    "Remark",
    "Verdict",
    "asked_for",
    "folded",
    "is_mended",
    "judge",
    "objected_to",
]
