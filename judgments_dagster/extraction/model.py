"""The model extractor: lists a judgment's issues, details each in a follow-up turn, and corrects their form."""

import asyncio
import re
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from typing import TypeVar

from judgments_dagster.citations import Citation
from judgments_dagster.documents.judgment import Judgment
from judgments_dagster.documents.sides import Side
from judgments_dagster.errors import BadInput
from judgments_dagster.extraction import replies
from judgments_dagster.extraction.dossier import Dossier, MenuItem, dossiers
from judgments_dagster.extraction.form import is_well_formed
from judgments_dagster.extraction.prompts import prompt
from judgments_dagster.issues import Conversation, Extraction, Issue, Reference, ReferenceType
from judgments_dagster.provider.endpoint import CHARACTERS_PER_TOKEN, Endpoint
from judgments_dagster.provider.faults import TooLong
from judgments_dagster.provider.request import Asker, Message, Request, Shape

Result = TypeVar("Result")

SHORT_JUDGMENT = 5000  # characters, up to which both steps take one request
_SMALLEST_PART = 1500
_SAME_QUESTION = 0.85
_SIDES: dict[str, Side] = {"contribuente": "taxpayer", "ufficio": "tax_authority", "altro": "other"}
_TYPES: dict[str, ReferenceType] = {
    "norma": "legislation",
    "giurisprudenza": "case_law",
    "principio": "principle",
    "prassi": "administrative_practice",
}


@dataclass
class ModelExtractor:
    """Extracts one judgment."""

    asker: Asker
    endpoint: Endpoint
    judgment_id: int
    masked: bool
    _parts: dict[int, list[Dossier]] = field(default_factory=dict)  # by their limit

    @cached_property
    def _room(self) -> int:
        return min(4000, self.endpoint.context_tokens // 5)

    def _dossiers(self, judgment: Judgment, citations: list[Citation], limit: int) -> list[Dossier]:
        if limit not in self._parts:
            self._parts[limit] = dossiers(judgment, citations, limit, masked=self.masked)
        return self._parts[limit]

    async def list_issues(self, judgment: Judgment, citations: list[Citation]) -> Extraction:
        # A follow-up turn holds the first reply as well as its own, and the menu takes a share of the rest.
        free = (self.endpoint.context_tokens - 2 * self._room) * CHARACTERS_PER_TOKEN - len(prompt("system"))
        limit = max(_SMALLEST_PART, int(free * 0.9))
        while True:
            try:
                return await self._list_in_parts(self._dossiers(judgment, citations, limit), limit)
            except TooLong as fault:
                limit = min(limit, len(judgment.text) - judgment.sections.facts) * 6 // 10
                if limit < _SMALLEST_PART:
                    raise BadInput(f"even a small part does not fit the model's context: {fault}") from None

    async def _list_in_parts(self, parts: list[Dossier], limit: int) -> Extraction:
        if len(parts) == 1 and parts[0].length <= SHORT_JUDGMENT:
            whole = await self.asker.ask(self._request("issue_lists", _opening(parts[0], "whole"), replies.WholeIssues))
            issues = [_with_details(_listed(reply), reply, parts[0]) for reply in whole.reply.questioni]
            return Extraction(extractor=self.endpoint.model, issues=_numbered(issues))
        answers = await _all(
            self.asker.ask(self._request("issue_lists", _opening(part, "list"), replies.IssueList)) for part in parts
        )
        return Extraction(
            extractor=self.endpoint.model,
            issues=_numbered(_listed(reply) for answer in answers for reply in answer.reply.questioni),
            conversation=Conversation(
                part_limit=limit,
                replies=[answer.content for answer in answers],
                issues=[len(a.reply.questioni) for a in answers],
            ),
        )

    async def detail_issues(self, judgment: Judgment, citations: list[Citation], listed: Extraction) -> Extraction:
        if not (conversation := listed.conversation):
            return listed
        parts = self._dossiers(judgment, citations, conversation.part_limit)
        if len(parts) != len(conversation.replies):
            raise BadInput("its text has changed since its issues were listed; run with --refresh")
        turns = [
            (part, reply, place)
            for part, reply, count in zip(parts, conversation.replies, conversation.issues, strict=True)
            for place in range(1, count + 1)
        ]
        issues = await _all(self._detail(issue, *turn) for issue, turn in zip(listed.issues, turns, strict=True))
        return Extraction(extractor=listed.extractor, issues=_numbered(_merged(issues)) if len(parts) > 1 else issues)

    async def _detail(self, issue: Issue, part: Dossier, first_reply: str, place: int) -> Issue:
        # Each turn continues the first request and its reply word for word, which is what a provider's cache serves.
        question = prompt("details").format(number=place, title=issue.title)
        messages = [
            *_opening(part, "list"),
            {"role": "assistant", "content": first_reply},
            {"role": "user", "content": question},
        ]
        try:
            answer = await self.asker.ask(self._request("issue_details", messages, replies.Details, self._room // 2))
        except TooLong as fault:
            raise BadInput(
                f"{fault}. Set JUDGMENTS_CONTEXT_TOKENS to the model's context, and run with --refresh"
            ) from None
        return _with_details(issue, answer.reply, part)

    async def correct_texts(self, detailed: Extraction) -> Extraction:
        return detailed.model_copy(update={"issues": await _all(self._correct(issue) for issue in detailed.issues)})

    async def _correct(self, issue: Issue) -> Issue:
        if is_well_formed(issue.text):
            return issue
        messages = [
            {"role": "system", "content": prompt("correction")},
            {"role": "user", "content": f"Testo: {issue.text}"},
        ]
        try:
            corrected = (
                await self.asker.ask(self._request("corrected_texts", messages, replies.Correction, 400))
            ).reply.testo
        except TooLong as fault:
            raise BadInput(str(fault)) from None
        # The check knows only the common verbs, so a rewriting that opens rightly is trusted.
        return issue.model_copy(update={"text": corrected}) if corrected.startswith(("Se ", "Se, ")) else issue

    def _request(
        self, stage: str, messages: list[Message], shape: type[Shape], room: int | None = None
    ) -> Request[Shape]:
        return Request(self.endpoint, self.judgment_id, stage, messages, shape, room or self._room)


async def _all(awaitables: Iterable[Awaitable[Result]]) -> list[Result]:
    """Lets every request end before raising, so that no paid reply is dropped."""
    results = []
    for result in await asyncio.gather(*awaitables, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results


def _opening(part: Dossier, task: str) -> list[Message]:
    return [
        {"role": "system", "content": prompt("system")},
        {"role": "user", "content": f"{part.text}\n{prompt(task)}"},
    ]


def _listed(reply: replies.ListedIssue) -> Issue:
    return Issue(
        id="",
        title=reply.titolo,
        text=reply.testo,
        outcome=reply.esito,
        in_favour_of=_SIDES[reply.favorevole_a],
        summary=reply.riassunto,
    )


def _with_details(issue: Issue, details: replies.Details, part: Dossier) -> Issue:
    # A number that is not on the menu stays as a reference, for the filter to remove with a verdict.
    menu = dict(enumerate(part.menu, 1))
    chosen = [(menu.get(c.n, MenuItem("legislation", f"[voce {c.n} fuori elenco]")), c.motivo) for c in details.fonti]
    added = [(MenuItem(_TYPES[source.tipo], source.fonte), source.motivo) for source in details.altre_fonti]
    references = [
        Reference(id=f"D{place}", type=type_, ref=ref, reason=reason)
        for place, ((type_, ref), reason) in enumerate([*chosen, *added], 1)
    ]
    return issue.model_copy(
        update={
            "facts": [fact for fact in details.fatti if fact],
            "references": references,
            "reasoning": details.ragionamento,
        }
    )


def _numbered(issues: Iterable[Issue]) -> list[Issue]:
    return [issue.model_copy(update={"id": f"Q{place}"}) for place, issue in enumerate(issues, 1)]


def _merged(issues: list[Issue]) -> list[Issue]:
    """Joins an issue that two parts of a long judgment both gave. The later part holds the decision."""
    merged: list[Issue] = []
    for issue in issues:
        words = re.findall(r"\w+", issue.text.lower())
        same = [
            i
            for i, other in enumerate(merged)
            if SequenceMatcher(None, words, re.findall(r"\w+", other.text.lower())).ratio() >= _SAME_QUESTION
        ]
        if not same:
            merged.append(issue)
            continue
        earlier = merged[same[0]]
        references = {reference.ref: reference for reference in (*earlier.references, *issue.references)}.values()
        changes = {
            "facts": list(dict.fromkeys([*earlier.facts, *issue.facts])),
            "references": [
                reference.model_copy(update={"id": f"D{place}"}) for place, reference in enumerate(references, 1)
            ],
            "reasoning": " ".join(dict.fromkeys([earlier.reasoning, issue.reasoning])),
        }
        merged[same[0]] = issue.model_copy(update=changes)
    return merged
