"""What a measure reports."""

from dataclasses import dataclass
from typing import Literal, Self


@dataclass(frozen=True)
class Row:
    measure: str
    measured: str
    figure: float
    reach: float
    bound: Literal["at most", "at least", "under"] = "at most"

    @classmethod
    def of_times(cls, measure: str, seconds: float, yardstick: float, reach: float) -> Self:
        return cls(measure, f"{ms(seconds)} against {ms(yardstick)}", seconds / yardstick, reach)

    @property
    def is_met(self) -> bool:
        if self.figure == self.reach:
            return self.bound != "under"
        return (self.figure > self.reach) == (self.bound == "at least")

    def __str__(self) -> str:
        cells = (self.measure, self.measured, f"{self.figure:.3g}", f"{self.bound} {self.reach:g}")
        return f"| {' | '.join(cells)} | {'met' if self.is_met else 'missed'} |"


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"
