"""Lawyers' different names for one thing, from synonyms.txt. The index holds each thing under a term of its own."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from judgments_dagster.search.words import terms_in


class Synonyms(NamedTuple):
    term: str
    names: tuple[str, ...]


@cache
def synonyms_by_terms() -> dict[tuple[str, ...], Synonyms]:
    found: dict[tuple[str, ...], Synonyms] = {}
    for line in (files(__package__) / "synonyms.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            names = tuple(name.strip() for name in line.split(";"))
            found |= {tuple(term for _, term in terms_in(name)): Synonyms(f"={names[0]}", names) for name in names}
    return found
