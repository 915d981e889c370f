"""Send one request to one model, through litellm."""

import logging
import os
import warnings
from functools import cache
from typing import Any

from crewplan.core.errors import InputError
from crewplan.core.time_limit import in_thread
from crewplan.planner.llm.exchange import Answer, Request
from crewplan.planner.llm.failures import TIMED_OUT, Failure, diagnose
from crewplan.planner.llm.keys import choose_key
from crewplan.planner.llm.redaction import without_keys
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
        self._refused: set[str] = set()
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
        prices = self._litellm.model_cost
        self.priced = "input_cost_per_token" in (prices.get(f"{provider}/{model}") or prices.get(model, {}))
        missing = self._litellm.validate_environment(self._address["model"])["missing_keys"]
        self._access = choose_key(name, provider, usual_base, missing, settings)
        self._address["api_key"] = self._access.key

    def complete(self, request: Request) -> Answer | Failure:
        """Make one try, which ends within the time-out even if the server keeps trickling bytes."""
        wanted = {
            "temperature": self._settings.temperature,
            "max_tokens": self._settings.max_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": request.schema},
            },
        }
        optional = {k: v for k, v in wanted.items() if v is not None and k not in self._refused}
        try:
            result = in_thread(lambda: self._try(request, optional)).result(self._settings.timeout_s)
        except TimeoutError:
            return TIMED_OUT
        if isinstance(result, Failure) and result.remedy == "drop":
            self._refused.add(result.parameter)
        return result

    def _try(self, request: Request, optional: dict[str, Any]) -> Answer | Failure:
        from crewplan.planner.llm.transport import RequestGuard  # Most runs need no httpx.

        guard = RequestGuard(self._access, self._settings.timeout_s)
        try:
            with guard:
                response = self._litellm.completion(
                    messages=request.messages_to_send(),
                    timeout=self._settings.timeout_s,
                    max_retries=0,
                    drop_params=True,
                    **self._address,
                    **optional,
                )
            return self._answer(request, response)
        except Exception as error:  # A malformed response can raise anything inside litellm.
            return guard.failure or diagnose(error, optional)

    def _answer(self, request: Request, response: Any) -> Answer:
        choice = response.choices[0]
        text = without_keys(choice.message.content or "")
        usage = getattr(response, "usage", None)
        if usage and usage.prompt_tokens:
            sent, received = usage.prompt_tokens, usage.completion_tokens
        else:
            # Counted here, or a server that reports no usage would never exhaust a budget.
            sent = self._litellm.token_counter(text=request.prompt.system + request.prompt.user)
            received = self._litellm.token_counter(text=text[:_LONGEST_REPLY])
            response.usage = self._litellm.Usage(prompt_tokens=sent, completion_tokens=received)
        response.model = self._address["model"]
        return Answer(
            text=text[:_LONGEST_REPLY],
            cut_off=choice.finish_reason == "length" or len(text) > _LONGEST_REPLY,
            prompt_tokens=sent,
            completion_tokens=received,
            cost_usd=self._litellm.completion_cost(response, model=response.model) if self.priced else None,
        )
