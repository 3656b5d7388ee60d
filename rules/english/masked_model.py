"""A masked language model of the RoBERTa family, which says how well each word fits at a place.

The forward pass is a few matrix products, so NumPy runs it, and the `model` extra needs no PyTorch.
"""

import hashlib
import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Matrix = NDArray[np.float32]

_PROJECTIONS = ("query", "key", "value")


class MaskedModel:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._weights: dict[str, Matrix] = load_file(folder / "model.safetensors")
        self._words = self._weights["roberta.embeddings.word_embeddings.weight"]
        self.first, self.mask, self.last = self._tokenizer.encode("<mask>").ids
        self.pieces = lru_cache(maxsize=16384)(self._pieces)
        self.fill([[self.mask]])  # fails now if a weight is missing

    @property
    def fingerprint(self) -> str:
        """What tells this model from another of its shape."""
        return hashlib.sha256(self._weights["roberta.embeddings.LayerNorm.bias"].tobytes()).hexdigest()[:16]

    def _pieces(self, text: str) -> list[int]:
        """Return the ids of the word pieces of `text`. A word in mid-sentence starts with a space."""
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    def states(self, texts: Sequence[Sequence[int]], places: Sequence[Sequence[int]], layers: int) -> Matrix:
        """Return a row for each of the places in each text: its state after so many layers."""
        ids = [[self.first, *text, self.last] for text in texts]
        bounds = list(pairwise(accumulate(map(len, ids), initial=0)))
        positions = np.concatenate([np.arange(2, len(each) + 2) for each in ids])
        x = self._words[np.concatenate(ids)]
        x += self._weights["roberta.embeddings.position_embeddings.weight"][positions]
        x += self._weights["roberta.embeddings.token_type_embeddings.weight"][0]
        x = self._norm("roberta.embeddings.LayerNorm", x)
        for number in range(layers):
            layer = f"roberta.encoder.layer.{number}"
            attended = self._attend(f"{layer}.attention.self", x, bounds)
            if number == layers - 1:
                rows = [
                    start + 1 + at for (start, _), each in zip(bounds, places, strict=True) for at in each
                ]
                x, attended = x[rows], attended[rows]
            x = self._add(f"{layer}.attention.output", x, attended)
            x = self._add(f"{layer}.output", x, _gelu(self._dense(f"{layer}.intermediate.dense", x)))
        return x

    def fill(self, texts: Sequence[Sequence[int]]) -> Matrix:
        """Return, for the mask in each text, the natural logarithm of every piece's probability."""
        x = self.states(texts, [[text.index(self.mask)] for text in texts], self._config["num_hidden_layers"])
        x = self._norm("lm_head.layer_norm", _gelu(self._dense("lm_head.dense", x)))
        logits: Matrix = x @ self._words.T + self._weights["lm_head.bias"]
        logits -= logits.max(-1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(-1, keepdims=True))
        return logits

    def _attend(self, name: str, x: Matrix, bounds: Sequence[tuple[int, int]]) -> Matrix:
        shape = len(x), self._config["num_attention_heads"], -1
        queries, keys, values = (
            self._dense(f"{name}.{part}", x).reshape(shape).swapaxes(0, 1) for part in _PROJECTIONS
        )
        attended = np.empty_like(x)
        for start, end in bounds:
            scores = queries[:, start:end] @ keys[:, start:end].swapaxes(1, 2) * keys.shape[-1] ** -0.5
            shares = np.exp(scores - scores.max(-1, keepdims=True))
            mixed = shares @ values[:, start:end] / shares.sum(-1, keepdims=True)
            attended[start:end] = mixed.swapaxes(0, 1).reshape(end - start, -1)
        return attended

    def _add(self, name: str, x: Matrix, update: Matrix) -> Matrix:
        return self._norm(f"{name}.LayerNorm", x + self._dense(f"{name}.dense", update))

    def _dense(self, name: str, x: Matrix) -> Matrix:
        product = x @ self._weights[f"{name}.weight"].T
        product += self._weights[f"{name}.bias"]
        return product

    def _norm(self, name: str, x: Matrix) -> Matrix:
        x -= x.mean(-1, keepdims=True)
        x /= np.sqrt((x * x).mean(-1, keepdims=True) + self._config["layer_norm_eps"])
        x *= self._weights[f"{name}.weight"]
        x += self._weights[f"{name}.bias"]
        return x


def _gelu(x: Matrix) -> Matrix:
    """Apply GELU in its tanh form, in place, which halves the time."""
    gate = x * x
    gate *= 0.0356774
    gate += 0.7978846
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    x *= gate
    x *= 0.5
    return x
