"""Made-up text, whose words are as common as they are in English."""

import random

from wordfreq import get_frequency_dict, top_n_list

COMMON = "the"  # in every review
MIDDLING = "question"  # in about one in twenty
RARE = "axolotl"  # put into the same few, however many there are


class Language:
    def __init__(self, length: int) -> None:
        self.random = random.Random(0)
        frequencies = get_frequency_dict("en")
        # Words that the index takes as they are, which saves folding them.
        vocabulary = [word for word in top_n_list("en", 50_000) if word.isascii() and word.isalpha()]
        self.stream = self.random.choices(vocabulary, [frequencies[word] for word in vocabulary], k=length)

    def text(self, words: int) -> str:
        start = self.random.randrange(len(self.stream) - words)
        return " ".join(self.stream[start : start + words])
