"""A model as one episode sees it: checked replies, bounded repair, and a record of every call."""

from collections.abc import Callable
from dataclasses import replace

from crewplan.core.model import BadReplyError, DeclinedError, ModelServerError, Prompt, Reply
from crewplan.core.records import ModelCall
from crewplan.planner.llm.exchange import Exchange, Request
from crewplan.planner.llm.redaction import safe_line
from crewplan.planner.llm.replies import read_reply, request_for
from crewplan.planner.llm.settings import ModelSettings


class EpisodeModel:
    """Implements `crewplan.core.model.Model`."""

    def __init__(self, settings: ModelSettings, send: Callable[[Request], Exchange]) -> None:
        #: Every request. One that the server failed has no `reply`.
        self.calls: list[ModelCall] = []
        #: How many steps have been taken; the runner keeps it up to date.
        self.step = 0
        self._settings = settings
        self._send = send

    def ask(self, prompt: Prompt, schema: type[Reply], check: Callable[[Reply], None] | None = None) -> Reply:
        model = self._settings.model_for(prompt.role)
        user = prompt.user
        tries = 1 + self._settings.repairs
        for _ in range(tries):
            request = request_for(model, replace(prompt, user=user), schema)
            exchange = self._send(request)
            call = ModelCall(
                step=self.step,
                role=prompt.role,
                model=model,
                messages=request.messages_to_store(),
                reply=None,
                cached=exchange.cached,
            )
            self.calls += [call.model_copy(update={"error": failure}) for failure in exchange.failures]
            if exchange.answer is None:
                raise ModelServerError(f"no answer from {model}: {exchange.failures[-1]}")
            usage = exchange.answer.model_dump(include={"prompt_tokens", "completion_tokens", "cost_usd"})
            self.calls.append(call.model_copy(update={"reply": exchange.answer.text, **usage}))
            if refusal := exchange.answer.refusal:
                self.calls[-1] = self.calls[-1].model_copy(update={"error": f"declined: {refusal}"})
                raise DeclinedError(f"{model} would not answer as {prompt.role}: {refusal}", "unsafe")
            try:
                reply = read_reply(exchange.answer, schema)
                if check is not None:
                    check(reply)
            except ValueError as error:
                fault = safe_line(str(error))
                self.calls[-1] = self.calls[-1].model_copy(update={"error": fault})
                # The rejected reply is not sent back, so a repair cannot outgrow the context.
                user = f"{prompt.user}\n\nYour last reply was rejected: {fault}\nReply again in full."
            else:
                return reply
        if exchange.answer and exchange.answer.cut_off:
            limit = self._settings.max_tokens
            fault = (
                f"the reply was cut off at {limit:,} tokens. Raise --max-tokens, or leave it out"
                if limit
                else "the server cut the reply off. Give the model a larger context, or a high --max-tokens"
            )
        spent = f"{tries} tries" if tries > 1 else "1 try"
        raise BadReplyError(f"{model} gave no usable reply as {prompt.role} in {spent}: {fault}")
