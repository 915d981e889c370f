"""What a failed request means: try again, try without a parameter, fail the episode, or stop the run."""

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
    "response_format": re.compile(r"response.?format|schema|grammar|structured.output|json.mode|tool"),
    "max_tokens": re.compile(r"max_tokens|max_completion_tokens"),
}
_TOO_LONG = re.compile(r"context.?(length|size|window)|prompt is too long|too many tokens")
_BAD_KEY = re.compile(r"api.?key")
_BAD_MODEL = re.compile(r"(invalid|unknown|not a valid) model|model\b.{0,100}(not.found|does not exist)")
_NO_CREDIT = re.compile(r"insufficient_quota|exceeded your current quota, .* billing|credit balance")
_LITELLM_PREFIX = re.compile(r"^(?:(?:litellm\.)?\w+(?:Error|Exception|Timeout)\b[\s:-]*)+")


@dataclass(frozen=True)
class Failure:
    remedy: Literal["retry", "reconnect", "drop", "fail", "stop"]
    text: str
    #: The seconds that the server asked us to wait.
    wait_s: float = 0.0
    #: What to drop.
    parameter: str = ""


TIMED_OUT = Failure("retry", "the request timed out. Raise --timeout, or set --max-tokens if replies run on")


def diagnose(error: Exception, optional_sent: Collection[str]) -> Failure:
    """Decide what to do about an error that litellm raised."""
    said = safe_line(_LITELLM_PREFIX.sub("", str(error)))
    folded = str(error).casefold()
    status = getattr(error, "status_code", 500)
    refused = status in (400, 422)
    if status == 401 or status == 403 or (refused and _BAD_KEY.search(folded)):
        return Failure(
            "stop",
            f"the server refused the key. Check the provider's key variable; "
            f"another --api-base gets only the key that --api-key-env names ({said})",
        )
    if status == 404 or (refused and _BAD_MODEL.search(folded)):
        return Failure("stop", f"the server has no such model. Check its name and the API base ({said})")
    if status == 402 or _NO_CREDIT.search(folded):
        return Failure("stop", f"the account has no credit left ({said})")
    if status == 413 or (status != 429 and _TOO_LONG.search(folded)):
        return Failure("fail", f"the prompt is too long. Give the model a larger context ({said})")
    for parameter in optional_sent:
        if status in (400, 422, 500, 501) and _OPTIONAL[parameter].search(folded):
            return Failure("drop", f"the server refused {parameter} ({said})", parameter=parameter)
    if status == 408:
        return TIMED_OUT
    if _never_connected(error):
        return Failure("reconnect", "cannot connect to the server")
    if not hasattr(error, "status_code") or "[200 ok]" in folded:
        return Failure("retry", "the server's answer was not a chat completion. Check the API base")
    if status in (409, 429) or status >= 500:
        headers = getattr(error, "litellm_response_headers", None) or {}
        return Failure("retry", f"the server failed with status {status} ({said})", _wait_asked(headers))
    return Failure("fail", f"the server refused the request ({said})")


def _never_connected(error: BaseException | None) -> bool:
    seen = set()
    while error is not None and id(error) not in seen:
        if type(error).__name__ == "ConnectError":
            return True
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return False


def _wait_asked(headers: Mapping[str, str]) -> float:
    """Read Retry-After, which holds seconds or a date, as seconds."""
    asked = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        return float(asked)
    date = parsedate_tz(asked)
    return max(0.0, mktime_tz(date) - time.time()) if date else 0.0
