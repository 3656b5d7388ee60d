"""Runs a function in a process that can be killed.

Parsers are quadratic on some input, and a thread cannot be stopped. The processes are used again, so that
dictionaries and lexers are loaded once. They end when their parent closes the pipe.
"""

import contextlib
import gc
import os
import resource
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recv_handle, send_handle
from typing import Any, ParamSpec, TypeVar, cast

from reviewapp.lib.limits import Limits, in_units
from rules.errors import RulesError
from rules.formats.registry import FORMATS

P = ParamSpec("P")
T = TypeVar("T")

START_SECONDS = 30
IDLE_SECONDS = 30
STUCK_SECONDS = 2
GREEDY_CPU_SECONDS = 4
FORK = "fork"
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # NumPy would reserve memory for each core
    "MALLOC_MMAP_THRESHOLD_": str(2**19),  # glibc would raise it, and then keep large buffers once freed
}


class TimedOut(Exception):
    pass


class Busy(Exception):
    """Every process is on a slow call, and waiting for one would only tie up another thread."""


class Crashed(Exception):
    """The function raised, and the text is the traceback; or else its process died."""

    def __init__(self, text: str, raised: bool = False) -> None:
        super().__init__(text, raised)
        self.raised = raised

    def __str__(self) -> str:
        return str(self.args[0])


class Sandbox:
    def __init__(self, template: "Template | None" = None) -> None:
        self.pipe, theirs = Pipe()
        self.has_ended = False
        with theirs:
            self.process = template.fork(theirs.fileno()) if template else _spawn(theirs.fileno())
        self.receive(START_SECONDS)
        self.idle_since = time.monotonic()

    @property
    def is_usable(self) -> bool:
        """An idle process sends nothing, so its pipe can be read only once it has died."""
        return not (self.has_ended or self.pipe.poll())

    def call(self, seconds: float, *call: object) -> Any:
        with contextlib.suppress(OSError):  # if it has just died, receiving says so
            self.pipe.send((seconds, FORMATS, *call))
        result, has_yielded = self.receive(seconds)
        if has_yielded:  # it cannot get its priority back, and has likely grown large
            self.stop()
        self.idle_since = time.monotonic()
        return result

    def receive(self, seconds: float) -> Any:
        try:
            if self.pipe.poll(seconds):
                return self.pipe.recv()
        except (EOFError, OSError) as error:
            raise Crashed(f"The process ended with status {self.stop()}.") from error
        self.stop()
        raise TimedOut

    def stop(self) -> int | None:
        """Kill the process, and return its exit status if that is known."""
        if self.has_ended:
            return None
        self.has_ended = True
        self.process.kill()
        self.pipe.close()
        return self.process.wait()


def _spawn(descriptor: int) -> "subprocess.Popen[bytes] | Fork":
    return subprocess.Popen(
        # -P keeps the current folder, which may hold anything, off the import path.
        [sys.executable, "-P", "-m", __name__, str(descriptor)],
        pass_fds=[descriptor],
        stdin=subprocess.DEVNULL,
        env=os.environ | ENVIRONMENT,
    )


class Template:
    """A sandbox that has run `warm_up`, and from then on only forks.

    Its copies start in milliseconds and share what it loaded, so none needs to stay while there is no work.
    """

    def __init__(self, warm_up: Callable[[], object]) -> None:
        self.warm_up, self.lock = warm_up, threading.Lock()
        self.box: Sandbox | None = None

    def start(self) -> Sandbox:
        with self.lock:
            if self.box and self.box.is_usable:
                return self.box
            if self.box:
                self.box.stop()
            box = Sandbox()
            with contextlib.suppress(TimedOut, Crashed):  # a real call will say what is wrong
                box.call(START_SECONDS, self.warm_up, (), {})
            self.box = box if box.is_usable else Sandbox()
            return self.box

    def fork(self, descriptor: int) -> "Fork":
        box = self.start()
        with self.lock:
            try:
                box.pipe.send(FORK)
                send_handle(box.pipe, descriptor, box.process.pid)
                return Fork(box.receive(START_SECONDS), box, self.lock)
            except OSError as error:
                raise Crashed("The process to fork from has ended.") from error


@dataclass(frozen=True)
class Fork:
    """A template's child. Its id stays its own until `wait` has the template reap it."""

    pid: int
    parent: Sandbox
    lock: "threading.Lock"

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> int | None:
        with self.lock, contextlib.suppress(TimedOut, Crashed):  # the template died first
            return os.waitstatus_to_exitcode(
                self.parent.call(START_SECONDS, os.waitpid, (self.pid, 0), {})[1]
            )
        return None


class Pool:
    """Up to `size` sandboxes. Each holds up to 90 MiB, so idle ones end."""

    def __init__(self, size: int, idle_seconds: float = IDLE_SECONDS) -> None:
        self.places, self.idle_seconds = threading.Semaphore(size), idle_seconds
        self.template: Template | None = None
        self.keeps_one_until = 0.0
        self.lock = threading.Lock()
        self.idle: list[Sandbox] = []  # the one that was used last is last
        self.reaper: threading.Timer | None = None
        self.size, self.calls = size, dict[int, float]()  # when each running call began, by thread

    def widen(self, more: int) -> None:
        self.size += more
        self.places.release(more)

    def keep_one(self, seconds: float) -> None:
        """Let the sandbox that was used last stay for so long, with what it remembers."""
        self.keeps_one_until = time.monotonic() + seconds

    def stop_idle(self) -> None:
        with self.lock:
            while self.idle:
                self.idle.pop().stop()

    def run(self, seconds: float, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module-level function. A `RulesError` comes through as itself."""
        self._wait_for_a_place(seconds)
        try:
            box = self._take()
            self.calls[threading.get_ident()] = time.monotonic()
            result = box.call(seconds, function, args, kwargs)
            with self.lock:
                if not box.has_ended:
                    self.idle.append(box)
                self._reap_later()
        finally:
            self.calls.pop(threading.get_ident(), None)
            self.places.release()
        if isinstance(result, RulesError | Crashed):
            raise result
        return cast(T, result)

    def _wait_for_a_place(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            if self.places.acquire(blocking=False):
                return
            began = list(self.calls.values())
            if len(began) == self.size and time.monotonic() - max(began) > STUCK_SECONDS:
                raise Busy
            if self.places.acquire(timeout=0.1):
                return
        raise TimedOut

    def _take(self) -> Sandbox:
        with self.lock:
            while self.idle:
                box = self.idle.pop()
                if box.is_usable:
                    return box
                box.stop()
        return Sandbox(self.template)

    def _reap_later(self) -> None:
        if self.reaper is None and self.idle:
            self.reaper = threading.Timer(self.idle_seconds / 10, self._reap)
            self.reaper.daemon = True
            self.reaper.start()

    def _reap(self) -> None:
        with self.lock:
            for box in self.idle[: -1 if time.monotonic() < self.keeps_one_until else None]:
                if time.monotonic() - box.idle_since > self.idle_seconds:
                    self.idle.remove(box)
                    box.stop()
            self.reaper = None
            self._reap_later()


def serve(pipe: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    limit = Limits.from_environment().max_sandbox_bytes
    with contextlib.suppress(ValueError):  # a lower limit is already set, or this system has none
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    usual = os.nice(0)
    signal.signal(signal.SIGPROF, lambda *_: os.nice(10))  # a long call yields the cores to short ones
    pipe.send("ready")
    while True:
        if (request := pipe.recv()) == FORK:
            pipe = _fork(pipe)
            continue
        seconds, formats, function, args, kwargs = request
        FORMATS.update(formats)  # the parent may have registered some from outside rules/formats
        signal.setitimer(signal.ITIMER_PROF, min(GREEDY_CPU_SECONDS, seconds / 2))
        signal.alarm(int(seconds) + 5)  # ends a runaway whose parent was killed
        try:
            result = function(*args, **kwargs)
        except RulesError as error:
            result = RulesError(error.code, error.message)
        except MemoryError:
            result = RulesError("too_much_memory", f"It needs over the limit of {in_units(limit)} of memory.")
        except Exception:
            result = Crashed(traceback.format_exc(), raised=True)
        signal.alarm(0)
        signal.setitimer(signal.ITIMER_PROF, 0)
        pipe.send((result, os.nice(0) != usual))


def _fork(pipe: "Connection[Any, Any]") -> "Connection[Any, Any]":
    """Return the pipe to go on serving: the same one in this process, and one just received in its copy."""
    theirs: Connection[Any, Any] = Connection(recv_handle(pipe))
    gc.freeze()  # or the copy's collector would write to the shared pages, and unshare them
    if pid := os.fork():
        theirs.close()
        pipe.send(pid)
        return pipe
    pipe.close()
    theirs.send("ready")
    return theirs


if __name__ == "__main__":
    # Imported by name, so that the parent can unpickle `Crashed`.
    from reviewapp.engine import sandbox

    with contextlib.suppress(EOFError, ConnectionError):
        sandbox.serve(Connection(int(sys.argv[1])))
