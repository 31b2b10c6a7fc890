"""What the model's client tells the ledger about each request, and what it needs back."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

Grant = Literal["granted", "answered", "wait", "refused"]


class Usage(NamedTuple):
    input_tokens: int = 0  # the cached ones included
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0


class Attempt(NamedTuple):
    id: str
    request: str
    judgment_id: int
    stage: str
    model: str
    most_usd: float


class Settlement(NamedTuple):
    attempt: Attempt
    usage: Usage
    content: str | None  # only a valid reply
    error: str | None


class Accounts(Protocol):
    def replies(self, requests: Sequence[str]) -> list[str | None]: ...

    def reserve(self, attempts: Sequence[Attempt]) -> list[Grant]: ...

    def settle(self, settlements: Sequence[Settlement]) -> list[None]: ...
