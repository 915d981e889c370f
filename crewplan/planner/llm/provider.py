"""The only file that touches litellm."""

import logging
import os
from concurrent.futures import Future
from functools import cache
from threading import Thread
from typing import Any

from crewplan.core.errors import InputError
from crewplan.planner.llm.exchange import Answer, Request
from crewplan.planner.llm.faults import TIMED_OUT, Fault, diagnose
from crewplan.planner.llm.redaction import without_keys
from crewplan.planner.llm.settings import ModelSettings

#: Characters. A longer reply counts as cut off.
_LONGEST_REPLY = 200_000


@cache
def load_litellm() -> Any:
    """litellm, told to fetch no tables or tokenizers, to read no .env file and to print nothing."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True",
        LITELLM_MODE="PRODUCTION",
    )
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
            model, provider, *_ = self._litellm.get_llm_provider(name)
        except self._litellm.BadRequestError:
            if settings.api_base is None:
                raise InputError(
                    f"unknown model {name!r}. Write it as provider/model, such as openai/gpt-4o, "
                    "or give the API base of your own server"
                ) from None
            model, provider = name, "openai"
        self._address = {"model": f"{provider}/{model}", "api_base": settings.api_base}
        prices = self._litellm.model_cost
        self.priced = "input_cost_per_token" in (prices.get(f"{provider}/{model}") or prices.get(model, {}))
        self._address["api_key"] = self._key(name, f"{provider.upper()}_API_KEY")

    def _key(self, name: str, variable: str) -> str | None:
        """None leaves it to litellm, which knows each provider's other ways to sign in."""
        # A key from a file or the clipboard often ends in a line break, which no header can carry.
        if key := os.environ.get(variable, "").strip():
            return key
        missing = self._litellm.validate_environment(self._address["model"])["missing_keys"]
        keys = [variable] if variable in os.environ else [m for m in missing if m.endswith("_API_KEY")]
        if keys and self._settings.api_base is None:
            raise InputError(f"{name} needs a key: set {' or '.join(keys)}")
        # The client libraries insist on a key, even for a server that wants none.
        return "none" if keys else None

    def complete(self, request: Request) -> Answer | Fault:
        """One try, which ends within the time-out even if the server keeps trickling bytes."""
        wanted = {
            "temperature": self._settings.temperature,
            "max_tokens": self._settings.max_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": request.schema},
            },
        }
        optional = {k: v for k, v in wanted.items() if v is not None and k not in self._refused}
        outcome: Future[Answer | Fault] = Future()
        Thread(target=lambda: outcome.set_result(self._try(request, optional)), daemon=True).start()
        try:
            result = outcome.result(self._settings.timeout_s)
        except TimeoutError:
            return TIMED_OUT
        if isinstance(result, Fault) and result.remedy == "drop":
            self._refused.add(result.parameter)
        return result

    def _try(self, request: Request, optional: dict[str, Any]) -> Answer | Fault:
        try:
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
            return diagnose(error, optional)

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
