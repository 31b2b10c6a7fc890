"""Tells what each stored request of release 0.1.0 asked, by wording a judgment's requests until the digests match."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import WORDING
from .dossier import Dossier, Judgment, dossiers, part_bounds
from .menu import Menu

# Of some requests, those that the store has: each with its reply, or None while it is out in a batch file.
Lookup = Callable[[list[str]], dict[str, str | None]]

_PROMPTS: dict[str, str] = WORDING["prompts"]
_SMALLEST_PART = 1500
# The built-in sizes, then those that servers are commonly given.
_CONTEXTS = (128_000, 32_000, 64_000, *(unit * 2**power for power in range(2, 8) for unit in (1024, 1000)))
_FENCE = re.compile(r"```(?:json)?\s*(\{.*\})\s*```", re.DOTALL | re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Turn(NamedTuple):
    request: str
    turn: str
    menu: Menu


def part_limits(stored: list[int], context_tokens: int | None) -> list[int]:
    """The lengths at which judgments may have been cut into parts, the likeliest first. No request records it."""
    contexts = [context_tokens, *_CONTEXTS] if context_tokens else _CONTEXTS
    free = [(context - 2 * min(4000, context // 5)) * 3 - len(_PROMPTS["system"]) for context in contexts]
    return list(dict.fromkeys([*stored, *(max(_SMALLEST_PART, int(room * 0.9)) for room in free)]))


def find_turns(judgment: Judgment, model: str, limits: list[int], own: set[str], lookup: Lookup) -> list[Turn]:
    """`own` holds the first requests that were made in this judgment's name. It may also share a serial case's."""
    found: dict[str, Turn] = {}
    for bounds, limit in _cuts(judgment, limits):
        for masked in (True, False):
            for turn in _conversations(dossiers(judgment, bounds, masked=masked), limit, model, lookup):
                found.setdefault(turn.request, turn)
            if found and own <= found.keys():
                return list(found.values())
        if not own and limit != limits[0]:
            break
    return list(found.values())


def _cuts(judgment: Judgment, limits: list[int]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each distinct way to cut it: whole, at a limit, or shorter after the model refused a request as too long."""
    length = len(judgment.text) - judgment.sections[0]
    seen = {part_bounds(judgment, length)}
    yield part_bounds(judgment, length), limits[0]
    while limits:
        for limit in limits:
            if (bounds := part_bounds(judgment, limit)) not in seen:
                seen.add(bounds)
                yield bounds, limit
        shorter = dict.fromkeys(min(limit, length) * 6 // 10 for limit in limits)
        limits = [limit for limit in shorter if limit >= _SMALLEST_PART]


def _conversations(parts: list[Dossier], limit: int, model: str, lookup: Lookup) -> list[Turn]:
    def opening(part: Dossier, task: str) -> tuple[str, str]:
        return _PROMPTS["system"], f"{part.text}\n{_PROMPTS[task]}"

    first = {_digest(model, "WholeIssues", *opening(parts[0], "whole")): ("WholeIssues", parts[0])}
    for number, part in enumerate(parts, 1):
        name = f"IssueList:{number}/{len(parts)}:{limit}" if len(parts) > 1 else "IssueList"
        first[_digest(model, "IssueList", *opening(part, "list"))] = (name, part)
    turns, follow_ups = [], []
    for request, reply in lookup(list(first)).items():
        name, part = first[request]
        turns.append(Turn(request, name, part.menu))
        if reply is None:
            continue
        for place, (title, text) in enumerate(_listed_issues(reply), 1):
            correction = _digest(model, "Correction", _PROMPTS["correction"], f"Testo: {text}")
            follow_ups.append(Turn(correction, f"Correction:{_digest(text)}", []))
            if name != "WholeIssues":
                question = _PROMPTS["details"].format(number=place, title=title)
                details = _digest(model, "Details", *opening(part, "list"), reply, question)
                follow_ups.append(Turn(details, f"Details:{_digest(reply)}:{place}", part.menu))
    stored = lookup([turn.request for turn in follow_ups]) if follow_ups else {}
    return turns + [turn for turn in follow_ups if turn.request in stored]


def _listed_issues(reply: str) -> list[tuple[str, str]]:
    """The title and the text of each."""
    answer = reply.strip()
    if not answer.startswith("{"):
        answer = answer.rpartition("</think>")[2].strip()
        fenced = None if answer.startswith("{") else _FENCE.search(answer)
        answer = fenced[1] if fenced else answer
    return [(_tidy(issue["titolo"]), _tidy(issue["testo"])) for issue in json.loads(answer)["questioni"]]


def _tidy(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=12).hexdigest()
