"""Finds the places in a sentence where a word may be missing, left over or wrong.

A language model's middle layers already register such slips. A linear classifier reads them off the states of
each token and its two neighbours. `scripts/fit_slip_detector.py` fits it, for one model.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import get_args

import numpy as np

from rules.english.masked_model import MaskedModel, Matrix
from rules.english.word_choice import Slip, Suspect, Words

MODEL = "distilbert/distilroberta-base"
WEIGHTS = Path(__file__).with_name("data") / "slip_detector.json"
SLIPS: tuple[Slip, ...] = get_args(Slip)

_LAYERS = 4  # of six; the later ones tell less


def features(model: MaskedModel, sentences: Sequence[Words]) -> list[Matrix]:
    """Return, for each sentence, a row for each token: its state, then the previous and the next token's."""
    pieces = [[model.pieces(word) for word in words] for words in sentences]
    starts = [list(accumulate(map(len, each[:-1]), initial=0)) for each in pieces]
    states = model.states([list(chain(*each)) for each in pieces], starts, _LAYERS)
    ends = list(accumulate(map(len, starts)))
    padded = (np.pad(each, ((1, 1), (0, 0))) for each in np.split(states, ends[:-1]))
    return [np.hstack([each[1:-1], each[:-2], each[2:]]) for each in padded]


class SlipDetector:
    def __init__(self, model: MaskedModel) -> None:
        stored = json.loads(WEIGHTS.read_bytes())
        self.model, self.fits_its_model = model, stored["model"] == model.fingerprint
        self._weights = np.array([stored[slip] for slip in SLIPS], np.float32).T  # the last row is the bias

    def suspects(self, sentences: Sequence[Words], least: float) -> Iterator[list[Suspect]]:
        """Yield each sentence's places whose log-odds of a slip are above `least`, the highest first."""
        for rows in features(self.model, sentences):
            odds = rows @ self._weights[:-1] + self._weights[-1]
            places = np.argwhere(odds > least).tolist()
            found = (Suspect(float(odds[at, slip]), at, SLIPS[slip]) for at, slip in places)
            yield sorted(found, reverse=True)
