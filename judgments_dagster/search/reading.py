"""Reads a query: its phrases, its citations however loosely written, and its words."""

import re
from datetime import date
from typing import NamedTuple

from judgments_dagster.citations import Citation, Source, find_citations
from judgments_dagster.errors import JudgmentsError
from judgments_dagster.search.synonyms import Synonyms, synonyms_by_terms
from judgments_dagster.search.words import plain_words, term_of, terms_in
from judgments_dagster.text.printable import UNPRINTABLE

MAX_QUERY_CHARACTERS = 2000
_MOST_WORDS_OF_A_NAME = 5
_WORDS_BESIDE_A_PHRASE = 6  # in a longer question, quotation marks only set a term off
_QUOTED = re.compile(r'["“”«]([^"“”«»]+)["“”»]')
IDENTIFIER = re.compile(r"\b(?:ECLI|CELEX|PRAX|urn:nir):[^\s,\"]*[^\s,\".;)?]", re.IGNORECASE)
JUDGMENT_NAME = re.compile(r"\b(?:Sentenza_\w\d\d_\d+_\d{4}|Cassazione_\d+_\d{4}|Decisione_[0-9a-f]{12})\b", re.I)
# Each mends a way of typing that no judgment uses. What it gives counts only where it makes a whole citation.
_NUMBER_THEN_YEAR = re.compile(r"(?<![\d/.])(\d{1,6})(?:[ ,-]+|\s+anno\s+)((?:19|20)\d\d|\d\d)\b(?![/.-]\d)")
_LAST_NUMBER = re.compile(r"(?<![\d/.])\d{1,6}\b(?![/.-]\d|\s+del\s+\d)")
_NO_YEAR = 1947  # stands in for one, so that the parser reads the rest
_YEARLESS_TYPES = ("cass", "legge", "dlgs", "dl", "dpr", "rd")


class Word(NamedTuple):
    """A word of the query, or a name from the table of synonyms."""

    written: str
    term: str
    synonyms: Synonyms | None = None
    own_terms: tuple[str, ...] = ()  # those of the name as it was written


class Query(NamedTuple):
    phrases: dict[str, list[tuple[int, str]]]  # as written, and its terms with their places
    citations: list[Citation]  # with no year where none was given
    identifiers: list[str]
    names: list[str]  # of judgments
    words: list[Word]  # outside the citations
    cited_words: list[Word]


def read_query(text: str) -> Query:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise JudgmentsError(f"The query is longer than the limit of {MAX_QUERY_CHARACTERS:,} characters")
    text = UNPRINTABLE.sub(" ", text)
    identifiers, names = IDENTIFIER.findall(text), JUDGMENT_NAME.findall(text)
    text, citations = _citations(JUDGMENT_NAME.sub(" ", IDENTIFIER.sub(" ", text)))
    rest = list(text)
    for citation in citations:
        if citation.source.number or citation.id:
            rest[citation.start : citation.end] = " " * (citation.end - citation.start)
    cited = "".join(letter if letter != kept else " " for letter, kept in zip(text, rest, strict=True))
    # A citation in quotes is still a citation.
    quoted = [match for match in _QUOTED.finditer(text) if terms_in("".join(rest[match.start() : match.end()]))]
    phrases = {match[1].strip(): terms_in(match[1]) for match in quoted}
    if len(terms_in("".join(rest))) - sum(map(len, phrases.values())) > _WORDS_BESIDE_A_PHRASE:
        phrases = {}
    return Query(phrases, citations, identifiers, names, read_words("".join(rest)), read_words(cited))


def read_words(text: str) -> list[Word]:
    plain = plain_words(text).split()
    places = [place for place, word in enumerate(plain) if term_of(word)]
    terms = tuple(term_of(plain[place]) or "" for place in places)
    words: dict[str, Word] = {}
    start = 0
    while start < len(terms):
        ends = range(min(len(terms), start + _MOST_WORDS_OF_A_NAME), start, -1)
        end = next((end for end in ends if terms[start:end] in synonyms_by_terms()), start + 1)
        written, own = " ".join(plain[places[start] : places[end - 1] + 1]), terms[start:end]
        synonyms = synonyms_by_terms().get(own)
        word = Word(written, synonyms.term, synonyms, own) if synonyms else Word(written, own[0])
        words.setdefault(word.term, word)
        start = end
    return list(words.values())


def with_any_year(source: Source) -> list[Source]:
    return [source._replace(year=year) for year in range(1920, date.today().year + 1)]


def _citations(text: str) -> tuple[str, list[Citation]]:
    """The text with its loose citations mended, and all its citations."""
    citations = find_citations(text)
    # From the end, so that the places of those before stay right.
    for match in reversed(list(_NUMBER_THEN_YEAR.finditer(text))[:10]):
        text, citations = _mended(text, citations, match, f"{match[1]}/{match[2]}")
    for match in reversed(list(_LAST_NUMBER.finditer(text))[:10]):
        if not any(c.start <= match.start() < c.end and c.source.number for c in citations):
            text, citations = _mended(text, citations, match, f"{match[0]}/{_NO_YEAR}", _YEARLESS_TYPES)
    for citation in citations:
        if text[: citation.end].endswith(f"/{_NO_YEAR}") and citation.source.type in _YEARLESS_TYPES:
            citation.source = citation.source._replace(year=None)
    return text, citations


def _mended(
    text: str, citations: list[Citation], match: re.Match[str], mended: str, types: tuple[str, ...] = ()
) -> tuple[str, list[Citation]]:
    def is_whole_there(citation: Citation) -> bool:
        is_there = citation.start <= match.start() < citation.end
        return is_there and bool(citation.id) and (not types or citation.source.type in types)

    if not any(map(is_whole_there, citations)):
        attempt = text[: match.start()] + mended + text[match.end() :]
        if any(map(is_whole_there, found := find_citations(attempt))):
            return attempt, found
    return text, citations
