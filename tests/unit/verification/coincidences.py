"""Finds every number that stands near a year in a judgment, and is no citation."""

import re

from judgments_dagster.citations import find_citations

FORMS = [
    ("Cass. n. {}/{}", "case_law"),
    ("Corte cost. n. {}/{}", "case_law"),
    ("CTR Lombardia n. {}/{}", "case_law"),
    ("legge n. {}/{}", "legislation"),
    ("d.lgs. n. {}/{}", "legislation"),
    ("d.l. n. {}/{}", "legislation"),
    ("d.P.R. n. {}/{}", "legislation"),
    ("circolare n. {}/{}", "administrative_practice"),
]
_NEAR = 60  # characters


def coincidences(text):
    """Each as (number, year). What the parser reads as a citation is left out."""
    cited = {(c.source.number, c.source.year) for c in find_citations(text) if c.role == "authority"}
    numbers = [(number.start(), number[0].lstrip("0")) for number in re.finditer(r"\d+", text)]
    found = {
        (number, int(year[0]) + 2000 * (len(year[0]) == 2))
        for year in re.finditer(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<=\d/)[0-2]\d(?![\d/])", text)
        for start, number in numbers
        if 0 < abs(start - year.start()) < _NEAR and 0 < len(number) < 6
    }
    return sorted((number, year) for number, year in found if not {(number, year), (number, None)} & cited)
