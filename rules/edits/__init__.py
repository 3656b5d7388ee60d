"""Exact edits to a source, which keep its line ends and the markup round them."""

from rules.edit_batch import Edit, Overlap, apply_edits
from rules.edits.intent import Change, Meaning
from rules.edits.line_ends import keep_line_ends
from rules.edits.planning import editable, plan_all
from rules.edits.selection import grow, with_one_space
from rules.edits.verifying import plan, plan_batch

__all__ = [
    "Change",
    "Edit",
    "Meaning",
    "Overlap",
    "apply_edits",
    "editable",
    "grow",
    "keep_line_ends",
    "plan",
    "plan_all",
    "plan_batch",
    "with_one_space",
]
