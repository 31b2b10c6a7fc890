"""A request to a model and the reading of its response, the same for live calls and for batch files."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from judgments_dagster.provider.accounts import Origin, StoredReply, Usage
from judgments_dagster.provider.endpoint import CHARACTERS_PER_TOKEN, Endpoint
from judgments_dagster.provider.faults import CUT_SHORT, CutShort, EmptyReply, InvalidReply, PromptWasCut, fault_for
from judgments_dagster.provider.schema import strict_schema
from judgments_dagster.text.printable import UNPRINTABLE

Shape = TypeVar("Shape", bound=BaseModel)
Message = dict[str, str]

_FENCE = re.compile(r"```(?:json)?\s*(\{.*\})\s*```", re.DOTALL | re.IGNORECASE)
# No tokenizer packs Italian tighter than this. A count below the smallest context is not a cut prompt, but a
# server that leaves out its cached tokens.
_MOST_CHARACTERS_PER_TOKEN, _SMALLEST_CONTEXT = 5.5, 2000


class Postponed(Exception):
    """The reply is not stored, and this run may not ask for it."""


@dataclass(frozen=True)
class Request(Generic[Shape]):
    endpoint: Endpoint
    origin: Origin
    messages: list[Message]
    shape: type[Shape]
    room: int  # tokens for the reply
    complaint: str = "{problems}"  # what the model is told of an invalid reply

    @property
    def key(self) -> str:
        return self.origin.request

    @property
    def judgment_id(self) -> int:
        return self.origin.judgment_id

    @property
    def stage(self) -> str:
        return self.origin.stage

    @cached_property
    def characters(self) -> int:
        return sum(len(message["content"]) for message in self.messages)

    def body(
        self, *, json_schema: bool, room: int | None = None, follow_up: tuple[Message, ...] = ()
    ) -> dict[str, Any]:
        schema = {"name": self.shape.__name__, "strict": True, "schema": strict_schema(self.shape)}
        return {
            **self.endpoint.options,
            "model": self.endpoint.model,
            "messages": [*self.messages, *follow_up],
            "response_format": {"type": "json_schema", "json_schema": schema}
            if json_schema
            else {"type": "json_object"},
            self.endpoint.room_parameter: room or self.room,
        }


class Answer(NamedTuple, Generic[Shape]):
    reply: Shape
    content: str


class Asker(Protocol):
    async def ask(self, request: Request[Any]) -> StoredReply: ...


def read_usage(response: dict[str, Any], endpoint: Endpoint, characters: int) -> Usage:
    """What the provider reports, or an estimate where it reports nothing."""
    usage = _object(response.get("usage"))
    if not usage and not response.get("choices"):
        return Usage()
    sent = _count(usage.get("prompt_tokens")) or characters // CHARACTERS_PER_TOKEN
    received = (
        _count(usage.get("completion_tokens"))
        if usage
        else len(json.dumps(response["choices"])) // CHARACTERS_PER_TOKEN
    )
    cached = min(
        sent,
        _count(
            usage.get("prompt_cache_hit_tokens") or _object(usage.get("prompt_tokens_details")).get("cached_tokens")
        ),
    )
    billed = usage.get("cost")
    return Usage(
        sent,
        cached,
        received,
        billed if isinstance(billed, int | float) and billed >= 0 else endpoint.cost(sent, cached, received),
    )


def read_answer(response: dict[str, Any], shape: type[Shape], characters: int) -> Answer[Shape]:
    """The valid reply in a response of status 200, or the fault that it really is."""
    choices = response.get("choices")
    choice = _object(choices[0]) if isinstance(choices, list) and choices else {}
    if error := choice.get("error") or (not choice and response.get("error")):
        raise fault_for(None, {"error": error})
    sent = _count(_object(response.get("usage")).get("prompt_tokens"))
    if _SMALLEST_CONTEXT <= sent < characters / _MOST_CHARACTERS_PER_TOKEN:
        raise PromptWasCut(sent, characters)
    if choice.get("finish_reason") == "length":
        raise CutShort(CUT_SHORT)
    content = _object(choice.get("message")).get("content")
    if not isinstance(content, str) or not content.strip():
        raise EmptyReply(f"the reply was empty (finish_reason {choice.get('finish_reason')})")
    return parse_reply(UNPRINTABLE.sub(" ", content), shape)


def parse_reply(content: str, shape: type[Shape]) -> Answer[Shape]:
    answer = content.strip()
    if not answer.startswith("{"):
        answer = answer.rpartition("</think>")[2].strip()
        fenced = None if answer.startswith(("{", "<think>")) else _FENCE.search(answer)
        answer = fenced[1] if fenced else answer
    try:
        return Answer(shape.model_validate_json(answer), content)
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, problem['loc'])) or 'json'}: {problem['msg']}" for problem in error.errors()[:5]
        ]
        raise InvalidReply("; ".join(problems), content) from None


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _count(value: Any) -> int:
    return value if isinstance(value, int) and 0 <= value < 2**31 else 0
