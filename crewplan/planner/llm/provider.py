"""Send one request to one model, through litellm."""

import copy
import logging
import math
import os
import warnings
from dataclasses import replace
from functools import cache
from typing import Any

from crewplan.core.errors import InputError
from crewplan.core.time_limit import in_thread
from crewplan.planner.llm.exchange import Answer, Request
from crewplan.planner.llm.failures import TIMED_OUT, Failure, diagnose
from crewplan.planner.llm.keys import choose_key
from crewplan.planner.llm.parameters import Parameters
from crewplan.planner.llm.redaction import safe_line, without_keys
from crewplan.planner.llm.settings import ModelSettings

#: Characters. A longer reply counts as cut off.
_LONGEST_REPLY = 200_000


@cache
def load_litellm() -> Any:
    """Import litellm, set to fetch no tables or tokenizers, to read no .env file and to print nothing."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True",
        LITELLM_MODE="PRODUCTION",
        LITELLM_RUST="False",  # Its requests would pass by `transport.py`.
    )
    # pydantic says this of litellm's own types, many times over, at a model's first reply.
    warnings.filterwarnings("ignore", ".* using the `ReadOnly` qualifier", UserWarning)
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    return litellm


class Provider:
    """One model on one server. It learns which optional parameters the server refuses."""

    def __init__(self, name: str, settings: ModelSettings) -> None:
        self._litellm = load_litellm()
        self._settings = settings
        self._parameters = Parameters(name, settings)
        try:
            model, provider, _, usual_base = self._litellm.get_llm_provider(name)
        except self._litellm.BadRequestError:
            if settings.api_base is None:
                raise InputError(
                    f"unknown model {name!r}. Write it as provider/model, such as openai/gpt-5.4, "
                    "or give the API base of your own server"
                ) from None
            model, provider, usual_base = name, "openai", None
        self._address = {"model": f"{provider}/{model}", "api_base": settings.api_base}
        table = self._litellm.model_cost
        listed = table.get(f"{provider}/{model}") or table.get(model, {})
        self._listed_price = "input_cost_per_token" in listed
        #: Whether replies will have a cost. OpenRouter gives it with each.
        self.priced = self._listed_price or provider == "openrouter"
        # Claude caches only what is marked. Other models do so by themselves.
        self._marks_cache = "claude" in model and bool(listed.get("supports_prompt_caching"))
        # litellm refuses an effort for a model that it does not know, where only the server can tell.
        self._passed_on = {} if listed else {"allowed_openai_params": ["reasoning_effort"]}
        missing = self._litellm.validate_environment(self._address["model"])["missing_keys"]
        self._access = choose_key(name, provider, usual_base, missing, settings)
        self._address["api_key"] = self._access.key

    def complete(self, request: Request) -> Answer | Failure:
        """Make one try, which ends within the time-out even if the server keeps trickling bytes."""
        optional = self._parameters.for_schema(request.schema)
        try:
            result = in_thread(lambda: self._try(request, optional)).result(self._settings.timeout_s)
        except TimeoutError:
            result = TIMED_OUT
        return result if isinstance(result, Answer) else self._weigh(result, request, optional)

    def _weigh(self, failure: Failure, request: Request, optional: dict[str, Any]) -> Answer | Failure:
        """Learn from a failure. One that is the model's doing becomes its answer."""
        match failure.remedy:
            case "drop":
                change = self._parameters.give_way(failure.parameter, optional, request.schema)
                return replace(failure, text=f"{failure.parameter} was refused, so {change} ({failure.text})")
            case "declined":
                return Answer(text="", refusal=failure.text)
            case "malformed":
                return self._counted(Answer(text="", malformed=True), request, 0)
            case "time_out":
                guess = self._counted(Answer(text=""), request, self._settings.max_tokens or 0)
                tokens = guess.prompt_tokens + guess.completion_tokens
                return replace(failure, tokens=tokens, cost_usd=guess.cost_usd)
            case "fail" if "response_format" not in optional:
                self._parameters.restore(request.schema)
        return failure

    def _try(self, request: Request, optional: dict[str, Any]) -> Answer | Failure:
        from crewplan.planner.llm.transport import RequestGuard  # Most runs need no httpx.

        extra: dict[str, Any] = dict(self._passed_on) if "reasoning_effort" in optional else {}
        if self._marks_cache and request.prompt.system:
            extra["cache_control_injection_points"] = [{"location": "message", "role": "system"}]
        guard = RequestGuard(self._access, self._settings.timeout_s)
        try:
            with guard:
                response = self._litellm.completion(
                    messages=request.messages_to_send(),
                    timeout=self._settings.timeout_s,
                    max_retries=0,
                    **self._address,
                    **copy.deepcopy(optional),  # litellm rewrites schemas in place.
                    **extra,
                )
            return self._answer(request, response)
        except Exception as error:  # A malformed response can raise anything inside litellm.
            return guard.failure or diagnose(error, guard.complaint, optional)

    def _answer(self, request: Request, response: Any) -> Answer:
        choice = response.choices[0]
        text = without_keys(_text_of(choice.message))
        refusal = getattr(choice.message, "refusal", None)
        if choice.finish_reason == "content_filter":
            refusal = refusal or "its provider's content filter stopped the reply"
        answer = Answer(
            text=text[:_LONGEST_REPLY],
            cut_off=choice.finish_reason == "length" or len(text) > _LONGEST_REPLY,
            refusal=safe_line(refusal) if refusal else None,
        )
        usage = getattr(response, "usage", None)
        if not (usage and usage.prompt_tokens):
            return self._counted(answer, request, self._litellm.token_counter(text=answer.text))
        cost = getattr(usage, "cost", None)
        if not (isinstance(cost, int | float) and 0 <= cost < math.inf):
            response.model = name = self._address["model"]
            cost = self._litellm.completion_cost(response, model=name) if self._listed_price else None
        billed = {"prompt_tokens": usage.prompt_tokens, "completion_tokens": usage.completion_tokens}
        return answer.model_copy(update=billed | {"cost_usd": cost})

    def _counted(self, answer: Answer, request: Request, received: int) -> Answer:
        """Count the usage here, or a server that reports none would never exhaust a budget."""
        sent = self._litellm.token_counter(text=request.prompt.system + request.prompt.user)
        billed = {"prompt_tokens": sent, "completion_tokens": received}
        if self._listed_price:
            billed["cost_usd"] = sum(self._litellm.cost_per_token(self._address["model"], **billed))
        return answer.model_copy(update=billed)


def _text_of(message: Any) -> str:
    """Some servers file a whole reply as reasoning. Thought that does not end in JSON is no reply."""
    if (content := message.content or "").strip():
        return content
    thought: str = (getattr(message, "reasoning_content", None) or "").strip()
    return thought if thought.endswith(("}", "```")) else content
