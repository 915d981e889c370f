"""What the episodes of one run share: the limit on requests, the budget and the cache."""

import math
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event, Lock, Semaphore
from typing import NoReturn

from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError
from crewplan.planner.llm.budget import Budget
from crewplan.planner.llm.cache import Cache
from crewplan.planner.llm.episode import EpisodeModel
from crewplan.planner.llm.exchange import Answer, Exchange, Request
from crewplan.planner.llm.provider import Provider
from crewplan.planner.llm.settings import ModelSettings

__all__ = ["EpisodeModel", "ModelClient"]

FIRST_WAIT_S = 0.5
LONGEST_BACK_OFF_S = 30.0
#: A server that asks for a longer wait is not waited for.
LONGEST_WAIT_S = 120.0

#: Gives the exchange that a checkpoint has under a key, or else makes it and saves it.
Keeper = Callable[[str, type[Exchange], Callable[[], Exchange]], Exchange]


class ModelRefusedError(InputError, StopRunError):
    """The key, name or address given has not worked even once."""


@dataclass
class _UnansweredError(Exception):
    """Keeps a server's failure out of the checkpoint, so that a resumed episode asks again."""

    exchange: Exchange


def _answered(exchange: Exchange) -> Exchange:
    if exchange.answer is None:
        raise _UnansweredError(exchange)
    return exchange


class ModelClient:
    """A thread-safe client. An unknown provider, missing key or bad cache raises `InputError` at once."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        #: What this run has paid for. Replies from the cache are free.
        self.spent_tokens = 0
        self.spent_dollars = 0.0
        self._budget = Budget.parse(settings.budget)
        names = () if settings.replay else (settings.name, *settings.role_models.values())
        self._providers = {name: Provider(name, settings) for name in names}
        for name, provider in self._providers.items():
            if math.isfinite(self._budget.dollars) and not provider.priced:
                raise InputError(
                    f"the price of {name} is unknown, so give the budget in tokens, such as 200k"
                )
        self._cache = Cache(settings.cache, read_only=settings.replay) if settings.cache else None
        self._slots = Semaphore(settings.concurrency)
        self._lock = Lock()
        self._stopped = Event()
        self._stop_reason = ""
        self._stop_error = StopRunError

    def for_episode(self, seed: int, keep: Keeper = lambda key, form, ask: ask()) -> EpisodeModel:
        asked: Counter[str] = Counter()
        sampling = self.settings.model_dump(include={"api_base", "temperature", "max_tokens"})

        def send(request: Request) -> Exchange:
            # Asking the same thing again in an episode draws a new answer, as it would with no cache.
            question = request.digest(sampling, seed)
            asked[question] += 1
            key = f"{question}-{asked[question]}"
            try:
                return keep(key, Exchange, lambda: _answered(self._exchange(request, key)))
            except _UnansweredError as failure:
                return failure.exchange

        return EpisodeModel(self.settings, send)

    def stop(self, reason: str, error: type[StopRunError] = StopRunError) -> None:
        """Make every waiting and later request raise `StopRunError`, as after an interrupt."""
        with self._lock:
            if not self._stop_reason:
                self._stop_reason, self._stop_error = reason, error
        self._stopped.set()

    def _exchange(self, request: Request, key: str) -> Exchange:
        if self._cache is None:
            return self._ask_server(request)
        kept = self._cache.get(key)
        # A server's failure is repeated only in a replay; otherwise it gets another chance.
        if kept is not None and (kept.answer is not None or self.settings.replay):
            return kept.model_copy(update={"cached": True})
        if self.settings.replay:
            raise StopRunError(
                f"the cache has no reply of {request.model} to this {request.prompt.role} prompt. "
                "A replay needs the first run's model, API base, settings, planner, tasks and seeds"
            )
        return self._cache.settle(key, self._ask_server(request))

    def _ask_server(self, request: Request) -> Exchange:
        failures: list[str] = []
        retried = 0
        # The slot is kept while backing off, so that a struggling server gets fewer requests.
        with self._slots:
            while True:
                if self._stopped.is_set():
                    raise self._stop_error(self._stop_reason)
                self._budget.check(self.spent_dollars, self.spent_tokens)
                result = self._providers[request.model].complete(request)
                if isinstance(result, Answer):
                    self._charge(result)
                    return Exchange(failures=tuple(failures), answer=result)
                failures.append(result.text)
                if result.remedy == "drop":
                    continue
                exhausted = retried == self.settings.retries
                if result.remedy == "stop":
                    self._stop_run(f"{request.model}: {result.text}")
                if result.remedy == "reconnect" and exhausted and not self.spent_tokens:
                    server = self.settings.api_base or "its provider"
                    self._stop_run(f"{request.model}: cannot connect to {server}. Check that it is running")
                if result.wait_s > LONGEST_WAIT_S:
                    failures[-1] += f", and asked for a wait of {result.wait_s:.0f} s"
                if result.remedy == "fail" or exhausted or result.wait_s > LONGEST_WAIT_S:
                    return Exchange(failures=tuple(failures))
                back_off = min(FIRST_WAIT_S * 2**retried, LONGEST_BACK_OFF_S)
                self._stopped.wait(max(result.wait_s, back_off) + random.uniform(0, back_off / 4))
                retried += 1

    def _charge(self, answer: Answer) -> None:
        with self._lock:
            self.spent_tokens += answer.prompt_tokens + answer.completion_tokens
            self.spent_dollars += answer.cost_usd or 0.0

    def _stop_run(self, reason: str) -> NoReturn:
        self.stop(reason, StopRunError if self.spent_tokens else ModelRefusedError)
        raise self._stop_error(self._stop_reason)
