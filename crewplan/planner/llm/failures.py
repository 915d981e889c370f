"""What a failed request means: try again or in another way, blame the model, fail the episode, or stop."""

import re
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Literal

from crewplan.planner.llm.redaction import safe_line

#: The parameters that a request can do without, and how servers speak of each when they refuse it.
_OPTIONAL = {
    "temperature": re.compile(r"temperature"),
    "reasoning_effort": re.compile(r"reasoning.?effort|\beffort|thinking"),
    "max_tokens": re.compile(r"max_tokens"),
    "max_completion_tokens": re.compile(r"max_(completion_|output_)?tokens"),
    "response_format": re.compile(r"response.?format|schema|grammar|structured.output|json.mode|tool"),
}
#: All that Gemini says of a schema whose limits give it too many states.
_UNEXPLAINED = re.compile(r"invalid.argument")
_FILTERED = re.compile(r"content.?(filter|policy|management)|moderation|flagged")
_BAD_JSON = re.compile(
    r"json_validate_failed|failed_generation|tool_use_failed|failed to (generate|validate) json"
    r"|generated json does not match|failed to parse input at pos|error parsing tool call"
)
_DAILY_QUOTA = re.compile(r"per.?day")
_WAIT_IN_BODY = re.compile(r"(?:retrydelay\W+|(?:retry|try again) in )(?:(\d+)m)?(\d+(?:\.\d+)?)(m?s)\b")
_TOO_LONG = re.compile(r"context.?(length|size|window)|prompt is too long|too many tokens")
_BAD_KEY = re.compile(r"api.?key")
_BAD_MODEL = re.compile(r"(invalid|unknown|not a valid) model|model\b.{0,100}(not.found|does not exist)")
_NO_CREDIT = re.compile(r"insufficient_quota|exceeded your current quota, .* billing|credit balance")
_LITELLM_PREFIX = re.compile(r"^(?:(?:litellm\.)?\w+(?:Error|Exception|Timeout)\b[\s:-]*)+")


@dataclass(frozen=True)
class Failure:
    remedy: Literal["retry", "wait", "time_out", "reconnect", "drop", "declined", "malformed", "fail", "stop"]
    text: str
    #: The seconds that the server asked us to wait.
    wait_s: float = 0.0
    #: What to drop.
    parameter: str = ""
    #: What the server may charge for it.
    tokens: int = 0
    cost_usd: float | None = None


TIMED_OUT = Failure(
    "time_out", "the request timed out. Raise --timeout, or set --max-tokens if replies run on"
)


def diagnose(error: Exception, body: str, optional_sent: Collection[str]) -> Failure:
    """Decide what to do about an error that litellm raised, given the `body` of the response."""
    said = safe_line(_LITELLM_PREFIX.sub("", str(error)))
    folded = f"{error} {body}".casefold()
    status = getattr(error, "status_code", 500)
    refused = status in (400, 422)
    wait_s = _wait_asked(getattr(error, "litellm_response_headers", None) or {}) or _wait_in_body(folded)
    # These two come first, since their messages quote the prompt or the reply, which can say anything.
    if (refused or status == 500) and _BAD_JSON.search(folded):
        return Failure("malformed", said)
    if (refused or status == 403) and _FILTERED.search(folded):
        return Failure("declined", said)
    if status == 401 or status == 403 or (refused and _BAD_KEY.search(folded)):
        return Failure(
            "stop",
            f"the server refused the key. Check the provider's key variable; "
            f"another --api-base gets only the key that --api-key-env names ({said})",
        )
    if status == 404 or (refused and _BAD_MODEL.search(folded)):
        return Failure("stop", f"the server has no such model. Check its name and the API base ({said})")
    if status == 429 and _DAILY_QUOTA.search(folded):
        return Failure("stop", f"the account's quota for the day is used up ({said})")
    # A limit for the minute may speak of quota and billing too, but it says how long to wait.
    if status == 402 or (_NO_CREDIT.search(folded) and not wait_s):
        return Failure("stop", f"the account has no credit left ({said})")
    if status == 413 or (status != 429 and _TOO_LONG.search(folded)):
        return Failure("fail", f"the prompt is too long. Give the model a larger context ({said})")
    named = [name for name, words in _OPTIONAL.items() if words.search(folded)]
    named += ["response_format"] if refused and _UNEXPLAINED.search(folded) else []
    for parameter in named:
        if status in (400, 422, 500, 501) and parameter in optional_sent:
            return Failure("drop", said, parameter=parameter)
    if status == 408:
        return TIMED_OUT
    if _never_connected(error):
        return Failure("reconnect", "cannot connect to the server")
    if not hasattr(error, "status_code") or "[200 ok]" in folded:
        return Failure("retry", "the server's answer was not a chat completion. Check the API base")
    if status in (409, 429) or status >= 500:
        text = f"the server failed with status {status} ({said})"
        return Failure("wait" if status == 429 else "retry", text, wait_s)
    return Failure("fail", f"the server refused the request ({said})")


def _never_connected(error: BaseException | None) -> bool:
    seen = set()
    while error is not None and id(error) not in seen:
        if type(error).__name__ == "ConnectError":
            return True
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return False


def _wait_in_body(message: str) -> float:
    if not (match := _WAIT_IN_BODY.search(message)):
        return 0.0
    return 60 * int(match[1] or 0) + float(match[2]) / (1000 if match[3] == "ms" else 1)


def _wait_asked(headers: Mapping[str, str]) -> float:
    """Read Retry-After, which holds seconds or a date, as seconds."""
    asked = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        return float(asked)
    date = parsedate_tz(asked)
    return max(0.0, mktime_tz(date) - time.time()) if date else 0.0
