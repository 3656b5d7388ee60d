"""Finds and loads the model that `GALLEY_LANGUAGE_MODEL` names. Free of Django, for `galley check`."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from rules.checks.context import Choices
from rules.english.word_choice import Words, choose
from rules.errors import RulesError

if TYPE_CHECKING:
    from rules.english.slip_detector import SlipDetector

FILES = ("config.json", "tokenizer.json", "model.safetensors")
SLOWER = 10  # times the limit of other checks
_BATCH = 16  # sentences, which take about a second


@cache
def locate(name: str) -> Path:
    """Return the model's folder. One that is named as on Hugging Face is downloaded once."""
    if not name:  # the job was queued before it was unset
        raise RulesError("bad_model", "GALLEY_LANGUAGE_MODEL is no longer set.")
    if not all(map(find_spec, ("huggingface_hub", "safetensors", "tokenizers"))):
        raise _unusable(name, "Install Galley with its extra: pip install 'galley[model]'.")
    if not (folder := Path(name)).is_dir():
        if folder.is_absolute() or name.startswith((".", "~")):
            raise _unusable(name, "There is no such folder.")
        from huggingface_hub import hf_hub_download

        try:
            [folder, *_] = [Path(hf_hub_download(name, file)).parent for file in FILES]
        except Exception as error:  # its HTTP library's errors come through too
            cause = str(error).strip().partition("\n")[0]
            raise _unusable(name, f"It is no folder, and the model hub did not give it: {cause}") from None
    if missing := [file for file in FILES if not (folder / file).is_file()]:
        raise _unusable(name, f"It lacks {', '.join(missing)}.")
    return folder.absolute()


@cache
def load(folder: Path) -> "SlipDetector":
    from rules.english.masked_model import MaskedModel
    from rules.english.slip_detector import MODEL, SlipDetector

    try:
        detector = SlipDetector(MaskedModel(folder))
    except MemoryError:
        raise
    except Exception as error:  # each of the three files' readers has errors of its own
        raise _unusable(str(folder), f"It is damaged, or is not {MODEL}: {error}") from None
    if not detector.fits_its_model:
        raise _unusable(str(folder), f"Galley can read only {MODEL}, and this is another model.")
    return detector


def batches(sentences: Sequence[Words]) -> Iterator[Sequence[Words]]:
    return (sentences[start : start + _BATCH] for start in range(0, len(sentences), _BATCH))


def read(folder: Path, sentences: Sequence[Words]) -> Choices:
    return {
        words: choices
        for batch in batches(sentences)
        for words, choices in zip(batch, choose(load(folder), batch), strict=True)
    }


def _unusable(name: str, cause: str) -> RulesError:
    return RulesError("bad_model", f"GALLEY_LANGUAGE_MODEL names {name}, which cannot be used. {cause}")
