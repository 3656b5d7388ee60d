"""What became of the words that a reviewer commented on."""

from rules.feedback.dictation import dictated
from rules.feedback.passages import Passage, folded
from rules.feedback.verdicts import Outcome, Remark, Verdict, judge

__all__ = ["Outcome", "Passage", "Remark", "Verdict", "dictated", "folded", "judge"]
