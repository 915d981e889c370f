"""Limit how long a call may take, where there is no process that could be ended."""

import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from math import inf
from threading import Thread, current_thread, main_thread
from typing import NoReturn, TypeVar

_Value = TypeVar("_Value")
_deadline = ContextVar("deadline", default=inf)


class TimeLimitReached(KeyboardInterrupt):
    """An interrupt, so that a user's `except Exception` does not catch it."""


def call_within(seconds: float, work: Callable[[], _Value]) -> _Value:
    """Return what `work` returns, or raise `TimeLimitReached`.

    On Unix's main thread an alarm interrupts the work. Nothing can interrupt another thread, so elsewhere
    the work gets one of its own, and is left behind to end at its next `check_time_limit`.
    """
    context = copy_context()
    context.run(_deadline.set, time.monotonic() + seconds)
    if sys.platform != "win32" and current_thread() is main_thread():
        before = signal.signal(signal.SIGALRM, _interrupt)
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            return context.run(work)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)
    future = in_thread(lambda: context.run(work))
    return future.result() if wait([future], seconds).done else _interrupt()


def check_time_limit() -> None:
    if time.monotonic() > _deadline.get():
        _interrupt()


def in_thread(work: Callable[[], _Value]) -> Future[_Value]:
    """Start `work` on a daemon thread, which does not hold up the exit as a `ThreadPoolExecutor`'s does."""
    future: Future[_Value] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def _interrupt(*_: object) -> NoReturn:
    raise TimeLimitReached
