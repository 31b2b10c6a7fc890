"""The ways in which a request fails, sorted by what to do about each."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

_TOO_LONG = re.compile(
    r"context.{0,20}(?:length|size|window)|too (?:long|many tokens)|maximum.{0,30}tokens", re.IGNORECASE
)
_ROOM_USED_UP = "output limit was reached"  # a 400 from OpenAI, when thinking took all the room
_NO_MODEL = re.compile(
    r"model.{0,80}(?:not.{0,6}(?:exist|found|available|supported)|retired|deprecated|decommissioned)|(?:invalid|unknown|valid|supported)\W.{0,12}model",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(
    r"insufficient.(?:quota|balance|credits)|billing|invalid.api.key|api.key.not.valid|balance is too low",
    re.IGNORECASE,
)
_MODERATED = re.compile(r"moderat|flagged|content.(?:policy|filter|exists risk)", re.IGNORECASE)
_LONGEST_WAIT = 3600
CUT_SHORT = "the reply did not fit in the room given"


class Fault(Exception):
    pass


class Transient(Fault):
    """Worth the same request again, after a wait."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimited(Transient):
    pass


class Unreachable(Transient):
    pass


class TimedOut(Transient):
    pass


class EmptyReply(Fault):
    pass


class CutShort(Fault):
    pass


class InvalidReply(Fault):
    def __init__(self, problems: str, content: str) -> None:
        super().__init__(f"the reply was invalid: {problems}")
        self.problems, self.content = problems, content


class DoubtfulReply(InvalidReply):
    def __str__(self) -> str:
        return "the model found no issue, though the judgment has long reasons"


class TooLong(Fault):
    """The judgment must be sent in smaller parts."""


class Refused(Fault):
    """This request will never succeed, though others may, unless it is a parameter that is refused."""

    def __init__(self, message: str, said: str = "", parameter: str | None = None) -> None:
        super().__init__(message)
        self.said, self.parameter = said, parameter  # the provider's own words, and the parameter that it names


class Declined(Fault):
    """A content filter or the model will not have this judgment, however often it is asked."""


class PromptWasCut(Refused):
    def __init__(self, tokens: int, characters: int) -> None:
        super().__init__(
            f"the server read only {tokens:,} tokens of a prompt of {characters:,} characters. Raise its context "
            "(Ollama: OLLAMA_CONTEXT_LENGTH=32768), or set JUDGMENTS_CONTEXT_TOKENS to the context that it has"
        )


class Fatal(Fault):
    """No request will succeed: a bad key, no balance, an unknown model."""


def fault_for(status: int | None, body: Any, headers: Mapping[str, str] | None = None) -> Fault:
    """With no status, the error came inside a response of status 200 and may carry its own."""
    body = body[0] if isinstance(body, list) and body else body  # Gemini's
    error = body.get("error", body) if isinstance(body, dict) else body
    details = error if isinstance(error, dict) else {"message": error}
    code = str(details.get("code") or "")
    status = status or (int(code) if code.isdecimal() else None)
    # OpenRouter's own message is "Provider returned error".
    upstream = metadata.get("raw") if isinstance(metadata := details.get("metadata"), dict) else None
    said = " ".join(f"{details.get('message') or error} {upstream or ''}".split())[:700]
    message, clues = (
        f"the provider answered {status or 'with an error'}: {said}",
        f"{said} {code} {details.get('type', '')}",
    )
    wait = _retry_after((headers or {}).get("retry-after"))
    if status == 402 and wait is not None:
        return RateLimited(message, wait)
    if _MODERATED.search(clues) and status in (None, 400, 403):
        return Declined(message)
    if status == 404 and "requested parameters" in said:
        return Refused(message, said)
    if status in (401, 402, 403, 404, 405) or (_NO_CREDIT.search(clues) and (status != 429 or "insufficient" in clues)):
        return Fatal(message)
    if status == 429:
        return RateLimited(message, wait)
    if _ROOM_USED_UP in said:
        return CutShort(CUT_SHORT)
    if status == 413 or _TOO_LONG.search(clues):
        return TooLong(message)
    if status is not None and (status in (408, 409) or status >= 500) and "response_format" not in said:
        return Transient(message, wait)
    parameter = details.get("param") if isinstance(details.get("param"), str) else None
    return Refused(message, said, parameter) if status or _NO_MODEL.search(clues) else Transient(message)


def is_about_the_model(refusal: Refused) -> bool:
    """For one that names no parameter of ours: "temperature is not supported with this model" is not."""
    return bool(_NO_MODEL.search(refusal.said)) or "requested parameters" in refusal.said


def _retry_after(header: str | None) -> float | None:
    """The header holds seconds or a date."""
    if not header:
        return None
    try:
        seconds = (
            float(header)
            if header[0].isdigit()
            else (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
        )
    except (ValueError, TypeError):
        return None
    return min(max(seconds, 0), _LONGEST_WAIT)
