"""Reads and writes issues as XML, in our form and in the paper's Italian one."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple, TypeVar

from lxml import etree

from judgments_dagster.documents.identity import Identity
from judgments_dagster.documents.sides import Side
from judgments_dagster.errors import BadInput
from judgments_dagster.issues import (
    IMPORTED,
    Extraction,
    Issue,
    IssueRole,
    Passage,
    Passages,
    Reference,
    ReferenceType,
    main_first,
)
from judgments_dagster.text.printable import UNPRINTABLE

MAX_BYTES = 5 * 2**20
_LONGEST_ID = 200  # an issue's id is a key in the store, whose indexes refuse a long one

_ROLES: dict[IssueRole, str] = {"main": "main", "secondary": "secondary"}
_ITALIAN_ROLES: dict[IssueRole, str] = {"main": "principale", "secondary": "secondaria"}

Word = TypeVar("Word", bound=str)


class Dialect(NamedTuple):
    issues: str
    issue: str
    outcome: str
    in_favour_of: str
    facts: str
    references: str
    reasons: str
    reasoning: str
    summary: str
    sides: dict[Side, str]
    types: dict[ReferenceType, str]


ITALIAN = Dialect(
    *("questioni", "questione", "esito_questione", "favorevole_a", "premesse_fatto", "lista_riferimenti_diritto"),
    *("motivo_citazione", "ragionamento_giudice", "riassunto"),
    sides={"taxpayer": "contribuente", "tax_authority": "ufficio", "other": "other"},
    types={"legislation": "norm", "case_law": "jur", "principle": "princ", "administrative_practice": "prassi_amm"},
)
ENGLISH = Dialect(
    *("issues", "issue", "issue_outcome", "in_favour_of", "factual_premises", "legal_references"),
    *("citation_reason", "judge_reasoning", "summary"),
    sides={side: side for side in ITALIAN.sides},
    types={type_: type_ for type_ in ITALIAN.types},
)


class XmlFile(NamedTuple):
    extraction: Extraction
    dialect: Dialect


def write_xml(name: str, identity: Identity, extraction: Extraction, dialect: Dialect = ENGLISH) -> bytes:
    root = etree.Element(dialect.issues)
    _set(
        root,
        judgment=name,
        court=identity.court,
        number=identity.number or None,
        year=identity.year,
        extractor=extraction.extractor,
    )
    for issue in main_first(extraction.issues):
        _write_issue(_add(root, dialect.issue, id=issue.id, title=issue.title, role=issue.role), issue, dialect)
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def _write_issue(element: etree._Element, issue: Issue, dialect: Dialect) -> None:
    def add_statement(parent: etree._Element, tag: str, text: str, passage: Passage | None, **attributes: str) -> None:
        statement = _add(parent, tag, text, **attributes)
        if passage:
            _set(statement, start=passage.start, end=passage.end)
        elif text and issue.passages:
            _set(statement, unsupported="true")

    passages = issue.passages or Passages()
    _add(element, "text", issue.text)
    side = {dialect.in_favour_of: dialect.sides[issue.in_favour_of]}
    add_statement(element, dialect.outcome, issue.outcome, passages.outcome, **side)
    facts, references, reasons = (_add(element, tag) for tag in (dialect.facts, dialect.references, dialect.reasons))
    for fact, passage in issue.facts_with_passages:
        add_statement(facts, "item", fact, passage)
    for reference in issue.references:
        _add(
            references,
            "item",
            id=reference.id,
            type=dialect.types[reference.type],
            ref=reference.ref,
            stated="true" if reference.stated else None,
            cited_by=reference.cited_by,
            urn=reference.urn,
            start=reference.start,
            end=reference.end,
        )
        if reference.reason:
            add_statement(reasons, "item", reference.reason, reference.reason_passage, id_ref=reference.id)
    add_statement(element, dialect.reasoning, issue.reasoning, passages.reasoning)
    _add(element, dialect.summary, issue.summary)


def fits_schema(issues: list[Issue]) -> bool:
    """What the schema asks beyond the issues' types, at a hundredth of the cost of writing and validating them."""
    return _are_unique([issue.id for issue in issues]) and all(
        _are_unique([reference.id for reference in issue.references])
        and all(None not in (reference.start, reference.end) for reference in issue.references)
        for issue in issues
    )


def _are_unique(ids: list[str]) -> bool:
    return len(set(ids)) == len(ids)


def schema_error(xml: bytes) -> str | None:
    schema = _schema()
    return None if schema.validate(etree.fromstring(xml)) else str(schema.error_log)


def read_xml(data: bytes) -> XmlFile:
    """What the file claims. Identifiers, spans and who cites what are the filter's to find, so they are not read."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise BadInput(f"not well-formed XML: {error.msg}") from None
    if root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
        raise BadInput("XML with a DOCTYPE or entities is refused")
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname.lower()
    dialect = ITALIAN if root.tag in (ITALIAN.issues, ITALIAN.issue) else ENGLISH
    if root.tag not in (dialect.issues, dialect.issue):
        raise BadInput(f"the root element is <{root.tag}>, not <issues> or <questioni>")
    elements = [root] if root.tag == dialect.issue else _children(root, {dialect.issue})
    issues = [_read_issue(element, dialect, id_) for element, id_ in zip(elements, _ids(elements, "Q"), strict=True)]
    return XmlFile(Extraction(extractor=root.get("extractor") or IMPORTED, issues=issues), dialect)


def _read_issue(element: etree._Element, dialect: Dialect, issue_id: str) -> Issue:
    _children(
        element,
        {
            "text",
            dialect.outcome,
            dialect.facts,
            dialect.references,
            dialect.reasons,
            dialect.reasoning,
            dialect.summary,
        },
    )
    items = element.findall(f"{dialect.references}/*")
    references = [
        Reference(
            id=id_,
            type=_meaning(item, "type", ENGLISH.types, ITALIAN.types),
            ref=item.get("ref") or _text(item),
            stated=item.get("stated") == "true",
        )
        for item, id_ in zip(items, _ids(items, "D"), strict=True)
    ]
    for reason in element.iterfind(f"{dialect.reasons}/*"):
        cited = re.split(r"[\s,;]+", reason.get("id_ref", "").upper())
        for reference, item in zip(references, items, strict=True):
            if item.get("id", "").strip().upper() in cited:
                reference.reason = f"{reference.reason} {_text(reason)}".strip()
    outcome = element.find(dialect.outcome)
    has_side = outcome is not None and outcome.get(dialect.in_favour_of)
    return Issue(
        id=issue_id,
        title=element.get("title", ""),
        role=_meaning(element, "role", _ROLES, _ITALIAN_ROLES) if element.get("role") else None,
        text=_text(*element.findall("text")),
        outcome=_text(*element.findall(dialect.outcome)),
        in_favour_of=_meaning(outcome, dialect.in_favour_of, ENGLISH.sides, ITALIAN.sides, {"other": "altro"})
        if outcome is not None and has_side
        else "other",
        facts=[
            text for facts in element.findall(dialect.facts) for item in list(facts) or [facts] if (text := _text(item))
        ],
        references=references,
        reasoning=_text(*element.findall(dialect.reasoning)),
        summary=_text(*element.findall(dialect.summary)),
    )


def _children(parent: etree._Element, allowed: set[str]) -> list[etree._Element]:
    """Refuses an unknown element, which would otherwise be lost without a word."""
    for child in parent:
        if child.tag not in allowed:
            raise BadInput(f"line {child.sourceline}: <{child.tag}> is not expected in <{parent.tag}>")
    return list(parent)


def _ids(elements: list[etree._Element], prefix: str) -> list[str]:
    """The file's own ids, unless one is missing, repeated or too long."""
    ids = [element.get("id", "").strip() for element in elements]
    are_keys = _are_unique(ids) and all(0 < len(id_) <= _LONGEST_ID for id_ in ids)
    return ids if are_keys else [f"{prefix}{place}" for place in range(1, len(ids) + 1)]


def _meaning(element: etree._Element, attribute: str, *spellings: Mapping[Word, str]) -> Word:
    meanings = {word: meaning for spelling in spellings for meaning, word in spelling.items()}
    value = element.get(attribute, "").strip().lower()
    if value not in meanings:
        raise BadInput(f'line {element.sourceline}: {attribute}="{value}" is none of {", ".join(meanings)}')
    return meanings[value]


def _text(*elements: etree._Element) -> str:
    return " ".join(" ".join("".join(map(str, element.itertext())) for element in elements).split())


def _add(
    parent: etree._Element, tag: str, text: str | None = None, /, **attributes: str | int | None
) -> etree._Element:
    element = etree.SubElement(parent, tag)
    element.text = text and UNPRINTABLE.sub(" ", text)
    _set(element, **attributes)
    return element


def _set(element: etree._Element, **attributes: str | int | None) -> None:
    for name, value in attributes.items():
        if value is not None:
            element.set(name, UNPRINTABLE.sub(" ", str(value)))


@cache
def _schema() -> etree.XMLSchema:
    return etree.XMLSchema(etree.fromstring((files(__package__) / "issues.xsd").read_bytes()))
