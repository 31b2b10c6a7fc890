"""What the model's client tells the ledger about each request, and what it needs back."""

from collections.abc import Sequence
from typing import Any, Final, Literal, NamedTuple, Protocol

Grant = Literal["granted", "answered", "removed", "wait", "refused"]
INTERRUPTED = "interrupted"  # the error of a request that was cut off
OUT: Final = "out"  # in place of a reply: its request is out in a batch file


class Usage(NamedTuple):
    input_tokens: int = 0  # the cached ones included
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0
    is_estimate: bool = False  # the provider did not say
    is_billed: bool = False  # the cost is the provider's own, not the price table's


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
    estimate: Usage  # what it is booked at unless an answer comes
    is_probe: bool  # its real cost is unknown, so only one such may be in flight


class Settlement(NamedTuple):
    attempt: Attempt
    usage: Usage
    content: str | None  # only a valid reply
    error: str | None


class Accounts(Protocol):
    def replies(self, origins: Sequence[Origin]) -> Sequence[StoredReply | Literal["out"] | None]: ...

    def reserve(self, attempts: Sequence[Attempt]) -> list[Grant]: ...

    def settle(self, settlements: Sequence[Settlement]) -> list[None]: ...
