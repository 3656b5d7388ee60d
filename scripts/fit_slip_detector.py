"""Fit the weights of `rules/english/slip_detector.py` to made-up slips in well-written documents.

About 10,000 sentences are enough, and take three minutes.
"""

import argparse
import json
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from reviewapp.engine.language_model import batches, locate
from rules.checks.context import Context
from rules.checks.model_job import sentences_to_read
from rules.english.inflection import inflect
from rules.english.lexicon import frequency
from rules.english.masked_model import MaskedModel, Matrix
from rules.english.slip_detector import MODEL, SLIPS, WEIGHTS, features
from rules.english.tags import is_function_word
from rules.english.typos import nearby_words, typo_cost
from rules.english.word_choice import FORMS, LEFT_OUT, MIXED_UP, Slip, Words
from rules.formats import parse

LEFT_OVER = "the the a a to to of in for is is are be it and with on you can will as this"
MOST_TOKENS = 45
SOUND_SHARE = 0.4  # of the tokens without a slip, that are learned from
EPOCHS, BATCH, RATE, DECAY = 6, 256, 1.5e-3, 5e-3

Edit = Callable[[Words, int, random.Random], Sequence[str]]  # gives what may stand in a word's place


def dropped(words: Words, at: int, chance: random.Random) -> list[str]:
    word, following = words[at].strip(), "".join(words[at + 1 : at + 2])
    is_optional = following == " X" and word in ("the", "a", "an")  # code needs no article
    return [""] if word in LEFT_OUT.split() and following.startswith(" ") and not is_optional else []


def added(words: Words, at: int, chance: random.Random) -> list[str]:
    near = [word.strip() for word in words[max(1, at - 3) : at + 3] if is_plain(word) and word != " that"]
    others = near if chance.random() < 0.25 else LEFT_OVER.split()
    return [f"{word} {words[at].strip()}" for word in others if f" {word}" not in words[at - 1 : at + 1]]


def other_forms(words: Words, at: int, chance: random.Random) -> list[str]:
    word = words[at].strip()
    return [] if is_function_word(word) else [f for tag in FORMS if (f := inflect(word, tag)) and f != word]


def look_alikes(words: Words, at: int, chance: random.Random) -> list[str]:
    word = words[at].strip()
    near = sorted(nearby_words(word, 2 if len(word) > 6 else 1)) if len(word) > 2 else []
    others = (other for other in near if len(other) > 1 and other.rstrip("sd") != word.rstrip("sd"))
    return [other for other in others if frequency(other) > 2.3 and typo_cost(other, word) < 2.4]


def mix_ups(words: Words, at: int, chance: random.Random) -> list[str]:
    word = words[at].strip()
    others = (other for group in map(str.split, MIXED_UP) if word in group for other in group)
    return [other for other in others if other != word and {word, other} not in ({"a", "the"}, {"an", "the"})]


EDITS: dict[Edit, tuple[Slip, int]] = {  # with how often each is made
    dropped: ("missing", 30),
    added: ("extra", 18),
    other_forms: ("wrong", 22),
    look_alikes: ("wrong", 16),
    mix_ups: ("wrong", 14),
}


def is_plain(word: str) -> bool:
    return word[0] == " " and word.islower() and word.isascii() and word[1:].replace("'", "").isalpha()


def spoiled(words: Words, chance: random.Random) -> tuple[Words, dict[int, int]]:
    """Return a sentence with one slip, and the classes of the tokens to learn from. Class 0 is no slip."""
    places = [at for at, word in enumerate(words) if is_plain(word)]
    sound = {at: 0 for at in range(len(words) - 1) if chance.random() < SOUND_SHARE}
    for edit in chance.choices(list(EDITS), [often for _, often in EDITS.values()], k=2):
        for at in chance.sample(places, len(places)):
            if options := edit(words, at, chance):
                new = [f" {word}" for word in chance.choice(options).split()]
                classes = {other: 0 for other in sound if abs(other - at) > 1}
                return (*words[:at], *new, *words[at + 1 :]), classes | {at: 1 + SLIPS.index(EDITS[edit][0])}
    return words, sound


def examples(model: MaskedModel, sentences: Sequence[Words]) -> Iterator[tuple[Matrix, list[int]]]:
    chance = random.Random(1)
    for batch in batches(sentences):
        texts, classes = zip(*(spoiled(words, chance) for words in batch), strict=True)
        for rows, known in zip(features(model, texts), classes, strict=True):
            yield rows[list(known)], list(known.values())


def fit(rows: Matrix, classes: Sequence[int]) -> Matrix:
    """Fit a softmax regression with Adam. Return each slip's weights against no slip, with the bias last."""
    mean, spread = rows.mean(0), rows.std(0)
    rows = np.pad((rows - mean) / spread, ((0, 0), (0, 1)), constant_values=1)
    wanted = np.eye(len(SLIPS) + 1, dtype=np.float32)[list(classes)]
    weights, drift, noise = np.zeros((3, rows.shape[1], len(SLIPS) + 1), np.float32)
    weights[-1, 0] = 2
    order = np.concatenate([np.random.default_rng(seed).permutation(len(rows)) for seed in range(EPOCHS)])
    steps = np.array_split(order, len(order) // BATCH)
    for step, chosen in enumerate(steps, 1):
        odds = rows[chosen] @ weights
        shares = np.exp(odds - odds.max(1, keepdims=True))
        slope = rows[chosen].T @ (shares / shares.sum(1, keepdims=True) - wanted[chosen]) / len(chosen)
        slope[:-1] += DECAY * weights[:-1]
        drift += 0.1 * (slope - drift)
        noise += 0.01 * (slope * slope - noise)
        weights -= RATE * (1 - step / len(steps)) * drift / (np.sqrt(noise / (1 - 0.99**step)) + 1e-8)
    leads = weights[:, 1:] - weights[:, :1]
    unscaled = leads[:-1] / spread[:, None]
    return np.vstack([unscaled, leads[-1] - mean @ unscaled]).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="+", type=Path)
    parser.add_argument("--sentences", type=int, default=10_000)
    args = parser.parse_args()
    documents = (parse(path.read_text("utf-8"), path.name, html=False) for path in args.documents)
    found = {words for each in documents for words in sentences_to_read(Context(each))}
    usable = sorted(words for words in found if len(words) < MOST_TOKENS)
    sentences = random.Random(1).sample(usable, min(args.sentences, len(usable)))
    model = MaskedModel(locate(MODEL))
    rows, classes = zip(*examples(model, sentences), strict=True)
    weights = fit(np.vstack(rows), [each for known in classes for each in known])
    stored = {slip: [round(float(x), 4) for x in row] for slip, row in zip(SLIPS, weights, strict=True)}
    WEIGHTS.write_text(json.dumps({"model": model.fingerprint, **stored}, separators=(",", ":")) + "\n")
    print(f"Fitted to {len(sentences):,} sentences.")


if __name__ == "__main__":
    main()
