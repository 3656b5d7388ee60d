"""Spreads the documents of `galley check` over the machine's cores."""

import gc
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from reviewapp.cli.files import BadUse

T = TypeVar("T")
R = TypeVar("R")

_LEAST_EACH = 3  # items that make a process worth its start
_work: Callable[[Any], Any]  # a fork inherits it, so it need not be pickled


def on_every_core(work: Callable[[T], R], items: Sequence[T], size: Callable[[T], int]) -> list[R]:
    """Return `work` of each item, in order.

    One is done here first, so that all share what it loads. Then the largest start, so that all end together.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = min(cores, len(items) // _LEAST_EACH)
    if processes < 2 or not hasattr(os, "fork"):
        return [work(item) for item in items]

    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    global _work
    order = sorted(range(len(items)), key=lambda index: -size(items[index]))
    first = order.pop(len(order) // 2)
    _work, results = work, {first: work(items[first])}
    gc.freeze()  # or the collectors would write to the shared pages, and unshare them
    try:
        with ProcessPoolExecutor(processes, get_context("fork")) as pool:
            results.update(zip(order, pool.map(_call, [items[index] for index in order]), strict=True))
        return [results[index] for index in range(len(items))]
    except BrokenProcessPool:
        raise BadUse("A process that was checking documents was killed. Is memory short?") from None
    finally:
        gc.unfreeze()


def _call(item: object) -> Any:
    return _work(item)
