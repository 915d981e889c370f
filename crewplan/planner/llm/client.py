"""What the episodes of one run share: the limit on requests, the budget and the cache."""

import math
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition, Event, Semaphore
from typing import NoReturn

from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError
from crewplan.planner.llm.budget import Budget
from crewplan.planner.llm.cache import Cache
from crewplan.planner.llm.episode import EpisodeModel
from crewplan.planner.llm.exchange import Answer, Exchange, Request
from crewplan.planner.llm.failures import Failure
from crewplan.planner.llm.provider import Provider
from crewplan.planner.llm.settings import ModelSettings

__all__ = ["EpisodeModel", "ModelClient"]

FIRST_WAIT_S = 0.5
LONGEST_BACK_OFF_S = 60.0
#: Waits after a rate limit are this much longer, so that four of them outlast a limit for the minute.
RATE_LIMIT_FACTOR = 8
#: A request that timed out may be billed, and would mostly time out again.
MOST_TIME_OUTS = 2
#: A run stops once this many requests have been given up, if none has had an answer.
MOST_UNANSWERED = 3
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
        self._lock = Condition()
        self._answers = self._given_up = self._under_way = 0
        self._stopped = Event()
        self._stop_reason = ""
        self._stop_error = StopRunError

    def for_episode(self, seed: int, keep: Keeper = lambda key, form, ask: ask()) -> EpisodeModel:
        asked: Counter[str] = Counter()
        sampling = self.settings.model_dump(include={"api_base", "temperature", "max_tokens"})
        sampling |= self.settings.model_dump(include={"effort"}, exclude_none=True)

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
            self._lock.notify_all()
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
        with self._lock:
            self._under_way += 1
        try:
            # The slot is kept while backing off, so that a struggling server gets fewer requests.
            with self._slots:
                exchange = self._keep_trying(request)
        finally:
            with self._lock:
                self._under_way -= 1
                self._lock.notify_all()
        if exchange.answer is None and self._is_hopeless():
            self._stop_run(f"{request.model} has answered no request: {exchange.failures[-1]}")
        return exchange

    def _is_hopeless(self) -> bool:
        """Count a request as given up. Failures come sooner than replies, so wait for those under way."""
        with self._lock:
            self._given_up += 1
            if self._given_up < MOST_UNANSWERED:
                return False
            self._lock.wait_for(lambda: self._answers or self._stop_reason or not self._under_way)
            return not self._answers

    def _keep_trying(self, request: Request) -> Exchange:
        failures: list[str] = []
        retried, time_outs, answers = 0, 0, self._answers
        while True:
            if self._stopped.is_set():
                raise self._stop_error(self._stop_reason)
            self._budget.check(self.spent_dollars, self.spent_tokens)
            result = self._providers[request.model].complete(request)
            if isinstance(result, Answer):
                self._accept(request, result)
                return Exchange(failures=tuple(failures), answer=result)
            self._charge(result.tokens, result.cost_usd)
            failures.append(result.text)
            if result.remedy == "drop":
                continue
            if result.remedy == "wait" and self._answers > answers and self.settings.retries:
                retried, answers = 0, self._answers  # Others are served, so this request's turn will come.
            time_outs += result.remedy == "time_out"
            exhausted = retried == self.settings.retries or time_outs == MOST_TIME_OUTS
            if result.remedy == "stop":
                self._stop_run(f"{request.model}: {result.text}")
            if result.remedy == "reconnect" and exhausted and not self._answers:
                server = self.settings.api_base or "its provider"
                self._stop_run(f"{request.model}: cannot connect to {server}. Check that it is running")
            if result.wait_s > LONGEST_WAIT_S:
                failures[-1] += f", and asked for a wait of {result.wait_s:.0f} s"
            if result.remedy == "fail" or exhausted or result.wait_s > LONGEST_WAIT_S:
                return Exchange(failures=tuple(failures))
            self._stopped.wait(_back_off(result, retried))
            retried += 1

    def _accept(self, request: Request, answer: Answer) -> None:
        with self._lock:
            self._answers += 1
        self._charge(answer.prompt_tokens + answer.completion_tokens, answer.cost_usd)
        if answer.completion_tokens and answer.cost_usd is None and math.isfinite(self._budget.dollars):
            self.stop(f"{request.model} gave no cost with its reply, so give the budget in tokens")

    def _charge(self, tokens: int, dollars: float | None) -> None:
        with self._lock:
            self.spent_tokens += tokens
            self.spent_dollars += dollars or 0.0

    def _stop_run(self, reason: str) -> NoReturn:
        self.stop(reason, StopRunError if self._answers else ModelRefusedError)
        raise self._stop_error(self._stop_reason)


def _back_off(failure: Failure, retried: int) -> float:
    factor = RATE_LIMIT_FACTOR if failure.remedy == "wait" and not failure.wait_s else 1
    seconds = min(FIRST_WAIT_S * factor * 2.0**retried, LONGEST_BACK_OFF_S)
    return max(failure.wait_s, seconds) + random.uniform(0, seconds / 4)
