"""The model extractor: lists a judgment's issues, details each in a follow-up turn, and corrects their form."""

import asyncio
import json
import re
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cache, cached_property
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from pydantic import TypeAdapter

from judgments_dagster.citations import Citation
from judgments_dagster.documents.judgment import Judgment
from judgments_dagster.documents.sides import Side
from judgments_dagster.errors import BadInput
from judgments_dagster.extraction import replies
from judgments_dagster.extraction.dossier import Dossier, dossier_digest, dossiers
from judgments_dagster.extraction.form import form_fault, is_well_formed
from judgments_dagster.extraction.menu import MenuItem
from judgments_dagster.extraction.prompts import Prompts, built_in_prompts
from judgments_dagster.issues import Conversation, Extraction, Issue, Reference, ReferenceType
from judgments_dagster.privacy import Masker
from judgments_dagster.provider.accounts import Origin
from judgments_dagster.provider.endpoint import CHARACTERS_PER_TOKEN, Endpoint
from judgments_dagster.provider.faults import TooLong
from judgments_dagster.provider.request import Asker, Message, Reply, Request, Shape, parse_reply
from judgments_dagster.runtime.digest import digest

Result = TypeVar("Result")

SHORT_JUDGMENT = 5000  # characters, up to which both steps take one request
_SMALLEST_PART = 1500
_LONG_REASONS = 2000  # characters
_INSTRUCTIONS = 4998  # characters; fixed, so that new prompts cut a long judgment where its stored replies did
_SAME_QUESTION = 0.85
_TURNS = (replies.IssueList, replies.Details)
_MENU = TypeAdapter(list[MenuItem])
_SIDES: dict[str, Side] = {"contribuente": "taxpayer", "ufficio": "tax_authority", "altro": "other"}
_ROLES: dict[str | None, Literal["main", "secondary"]] = {"principale": "main", "secondaria": "secondary"}
_TYPES: dict[str, ReferenceType] = {
    "norma": "legislation",
    "giurisprudenza": "case_law",
    "principio": "principle",
    "prassi": "administrative_practice",
}


class _Question(NamedTuple, Generic[Shape]):
    stage: str
    turn: str  # what is asked, whatever the prompts' words. Stored with each reply, so a change here needs a migration
    shape: type[Shape]
    messages: list[Message]
    part: Dossier | None = None
    conversation: tuple[type[Reply], ...] = ()

    @property
    def gist(self) -> list[str]:
        """Its messages, whatever the spelling of the menu."""
        contents = [message["content"] for message in self.messages]
        if self.part:
            contents[1] = self.part.gist + contents[1][len(self.part.text) :]
        return contents


class _Answer(NamedTuple, Generic[Shape]):
    reply: Shape
    content: str
    menu: list[MenuItem]  # as it was when the reply was asked for


@cache
def prompts_version(prompts: Prompts, *, masked: bool) -> str:
    """Of the requests that a blank judgment would get: all of a request but its dossier and its model.

    For a researcher's own prompts it starts with a plus, and follows the model in the name of the extractor.
    """
    blank = Dossier("dossier", "", [], 0)
    questions: list[_Question[Any]] = [
        _whole(prompts, blank),
        _listing(prompts, blank, ""),
        _detailing(prompts, blank, "", 1, ""),
        _correction(prompts, ""),
    ]
    asked = [[question.gist, question.shape.model_json_schema()] for question in questions]
    version = digest(json.dumps([asked, prompts("part"), masked]))
    return f"+{prompts.folder}-{version[:6]}" if prompts.folder else version


@dataclass
class ModelExtractor:
    """Extracts one judgment."""

    asker: Asker
    endpoint: Endpoint
    judgment: Judgment
    citations: list[Citation]
    masker: Masker
    prompts: Prompts = field(default_factory=built_in_prompts)
    judgment_id: int = 0
    document_id: int = 0
    replies: list[str] = field(default_factory=list)  # the requests whose replies it has used
    earlier_prompts: str | None = None  # their digest, if it used a reply to another wording of a request
    _parts: dict[int, list[Dossier]] = field(default_factory=dict)  # by their limit

    @cached_property
    def _room(self) -> int:
        return min(4000, self.endpoint.context_tokens // 5)

    @property
    def dossier_digest(self) -> str:
        whole = next((parts[0] for parts in self._parts.values() if len(parts) == 1), None)
        return whole.gist if whole else dossier_digest(self.judgment, self.citations, self.masker)

    @cached_property
    def _version(self) -> str:
        return prompts_version(self.prompts, masked=self.masker.is_on)

    @property
    def _name(self) -> str:
        version = self.earlier_prompts or self._version
        return self.endpoint.model + (version if version.startswith("+") else "")

    @property
    def _must_decide(self) -> bool:
        """Whether an empty list of issues would be unlikely."""
        sections = self.judgment.sections
        is_decided = self.judgment.result not in ("ended", "referred") and self.judgment.kind != "interlocutoria"
        return is_decided and sections.ruling - sections.reasons > _LONG_REASONS

    def _dossiers(self, limit: int) -> list[Dossier]:
        if limit not in self._parts:
            self._parts[limit] = dossiers(self.judgment, self.citations, limit, self.prompts, self.masker)
        return self._parts[limit]

    async def list_issues(self) -> Extraction:
        if self.judgment.only_ends_case:
            return Extraction(extractor=self._name, issues=[])
        # A follow-up turn holds the first reply as well as its own, and the menu takes a share of the rest.
        free = (self.endpoint.context_tokens - 2 * self._room) * CHARACTERS_PER_TOKEN - _INSTRUCTIONS
        limit = max(_SMALLEST_PART, int(free * 0.9))
        while True:
            try:
                return await self._list_in_parts(self._dossiers(limit), limit)
            except TooLong as fault:
                limit = min(limit, len(self.judgment.text) - self.judgment.sections.facts) * 6 // 10
                if limit < _SMALLEST_PART:
                    raise BadInput(f"even a small part does not fit the model's context: {fault}") from None

    async def _list_in_parts(self, parts: list[Dossier], limit: int) -> Extraction:
        if len(parts) == 1 and parts[0].length <= SHORT_JUDGMENT:
            whole = await self._ask(_whole(self.prompts, parts[0], self._must_decide), self._room)
            issues = [_with_details(_listed(reply), reply, whole.menu) for reply in whole.reply.questioni]
            return Extraction(extractor=self._name, issues=_numbered(issues))
        answers = await _all(
            self._ask(_listing(self.prompts, part, f":{number}/{len(parts)}:{limit}"), self._room)
            if len(parts) > 1
            else self._ask(_listing(self.prompts, part, "", self._must_decide), self._room)
            for number, part in enumerate(parts, 1)
        )
        return Extraction(
            extractor=self._name,
            issues=_numbered(_listed(reply) for answer in answers for reply in answer.reply.questioni),
            conversation=Conversation(
                part_limit=limit,
                replies=[answer.content for answer in answers],
                issues=[len(a.reply.questioni) for a in answers],
            ),
        )

    async def detail_issues(self, listed: Extraction) -> Extraction:
        if not (conversation := listed.conversation):
            return listed
        parts = self._dossiers(conversation.part_limit)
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
        try:
            # What a model wrote under an earlier masking may name someone.
            hide = self.masker.prose
            question = _detailing(self.prompts, part, hide(first_reply), place, hide(issue.title))
            answer = await self._ask(question._replace(turn=f"Details:{digest(first_reply)}:{place}"), self._room // 2)
        except TooLong as fault:
            raise BadInput(
                f"{fault}. Set JUDGMENTS_CONTEXT_TOKENS to the model's context, and run with --refresh"
            ) from None
        return _with_details(issue, answer.reply, answer.menu)

    async def correct_texts(self, detailed: Extraction) -> Extraction:
        return detailed.model_copy(update={"issues": await _all(self._correct(issue) for issue in detailed.issues)})

    async def _correct(self, issue: Issue) -> Issue:
        if is_well_formed(issue.text):
            return issue
        try:
            question = _correction(self.prompts, self.masker.prose(issue.text))
            corrected = (await self._ask(question._replace(turn=f"Correction:{digest(issue.text)}"), 400)).reply.testo
        except TooLong as fault:
            raise BadInput(str(fault)) from None
        # The check does not know every verb, so a rewriting that opens rightly is trusted.
        return issue.model_copy(update={"text": corrected}) if corrected.startswith(("Se ", "Se, ")) else issue

    async def _ask(self, question: _Question[Shape], room: int) -> _Answer[Shape]:
        model, shape = self.endpoint.model, question.shape
        # A list of issues has no numbers in it.
        menu = question.part.menu if question.part and not issubclass(shape, replies.IssueList) else []
        origin = Origin(
            request=digest(model, question.turn.partition(":")[0], *question.gist),
            judgment_id=self.judgment_id,
            document_id=self.document_id,
            stage=question.stage,
            model=model,
            turn=question.turn,
            prompts=self._version,
            menu=[{"type": item.type, "ref": item.ref} for item in menu],
        )
        request = Request(
            self.endpoint, origin, question.messages, shape, room, self.prompts("invalid_reply"), question.conversation
        )
        stored = await self.asker.ask(request)
        self.replies.append(stored.request)
        if stored.request != origin.request:
            self.earlier_prompts = stored.prompts
            menu = _MENU.validate_python(stored.menu)
        return _Answer(parse_reply(stored.content, shape), stored.content, menu)


def _whole(prompts: Prompts, part: Dossier, must_decide: bool = False) -> _Question[replies.WholeIssues]:
    shape = replies.SomeWholeIssues if must_decide else replies.WholeIssues
    return _Question("issue_lists", "WholeIssues", shape, _opening(prompts, part, "whole"), part)


def _listing(prompts: Prompts, part: Dossier, which: str, must_decide: bool = False) -> _Question[replies.IssueList]:
    shape = replies.SomeIssueList if must_decide else replies.IssueList
    return _Question("issue_lists", f"IssueList{which}", shape, _opening(prompts, part, "list"), part, _TURNS)


def _detailing(prompts: Prompts, part: Dossier, first_reply: str, place: int, title: str) -> _Question[replies.Details]:
    # Each turn continues the first request and its reply word for word, which is what a provider's cache serves.
    messages = [
        *_opening(prompts, part, "list"),
        {"role": "assistant", "content": first_reply},
        {"role": "user", "content": prompts("details", number=place, title=title)},
    ]
    return _Question("issue_details", "Details", replies.Details, messages, part, _TURNS)


def _correction(prompts: Prompts, text: str) -> _Question[replies.Correction]:
    asked = f"Testo: {text}\nDifetto: {form_fault(text)}"
    messages = [{"role": "system", "content": prompts("correction")}, {"role": "user", "content": asked}]
    return _Question("corrected_texts", "Correction", replies.Correction, messages)


async def _all(awaitables: Iterable[Awaitable[Result]]) -> list[Result]:
    """Lets every request end before raising, so that no paid reply is dropped."""
    results = []
    for result in await asyncio.gather(*awaitables, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results


def _opening(prompts: Prompts, part: Dossier, task: str) -> list[Message]:
    return [
        {"role": "system", "content": prompts("system")},
        {"role": "user", "content": f"{part.text}\n{prompts(task)}"},
    ]


def _listed(reply: replies.ListedIssue) -> Issue:
    return Issue(
        id="",
        title=reply.titolo,
        text=reply.testo,
        outcome=reply.esito,
        in_favour_of=_SIDES[reply.favorevole_a],
        summary=reply.riassunto,
        role=_ROLES.get(reply.ruolo),
    )


def _with_details(issue: Issue, details: replies.Details, items: list[MenuItem]) -> Issue:
    # A number that is not on the menu stays as a reference, for the filter to remove with a verdict.
    menu = dict(enumerate(items, 1))
    chosen = [
        (menu.get(c.n) or MenuItem(type="legislation", ref=f"[voce {c.n} fuori elenco]"), c.motivo)
        for c in details.fonti
    ]
    added = [(MenuItem(type=_TYPES[source.tipo], ref=source.fonte), source.motivo) for source in details.altre_fonti]
    references = [
        Reference(id=f"D{place}", type=item.type, ref=item.ref, cited=item.cited, reason=reason)
        for place, (item, reason) in enumerate([*chosen, *added], 1)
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
            # Two pleas may differ by a word, and go opposite ways. A part that does not hold the decision says `other`.
            if other.in_favour_of in (issue.in_favour_of, "other")
            and SequenceMatcher(None, words, re.findall(r"\w+", other.text.lower())).ratio() >= _SAME_QUESTION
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
