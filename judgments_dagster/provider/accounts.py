"""What the model's client tells the ledger about each request, and what it needs back."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol

Grant = Literal["granted", "answered", "wait", "refused"]


class Usage(NamedTuple):
    input_tokens: int = 0  # the cached ones included
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0


class Origin(NamedTuple):
    """What a reply is stored with, so that it can be found and read after any upgrade."""

    request: str  # the same for the same question to the same model, by whatever route it is sent
    judgment_id: int
    document_id: int
    stage: str
    model: str
    turn: str  # what was asked, whatever the prompts' words
    prompts: str  # their digest
    menu: list[dict[str, Any]]  # what the reply's numbers stand for


class StoredReply(NamedTuple):
    request: str
    prompts: str
    menu: list[dict[str, Any]]
    content: str


class Attempt(NamedTuple):
    id: str
    origin: Origin
    most_usd: float


class Settlement(NamedTuple):
    attempt: Attempt
    usage: Usage
    content: str | None  # only a valid reply
    error: str | None


class Accounts(Protocol):
    def replies(self, origins: Sequence[Origin]) -> list[StoredReply | None]: ...

    def reserve(self, attempts: Sequence[Attempt]) -> list[Grant]: ...

    def settle(self, settlements: Sequence[Settlement]) -> list[None]: ...
