"""What the clients asked for, and what the server said of it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

Place = Literal["title", "comment", "suggestion", "text", "merge"]


@dataclass
class Write:
    """It carries a number of its own, which must end up in `place` once if acknowledged, and never twice."""

    place: Place
    mark: str
    review: int = 0
    is_acknowledged: bool = False


@dataclass
class Ledger:
    writes: list[Write] = field(default_factory=list)
    mail_received: list[str] = field(default_factory=list)  # Message-IDs
    hooks_received: list[str] = field(default_factory=list)
    answers: list[int] = field(default_factory=list)  # statuses, and 0 for a lost connection

    @property
    def acknowledged(self) -> int:
        return sum(write.is_acknowledged for write in self.writes)

    @property
    def tally(self) -> Counter[int]:
        return Counter(self.answers)
