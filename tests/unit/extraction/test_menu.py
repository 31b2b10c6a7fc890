from dataclasses import replace

import pytest

from judgments_dagster.citations import find_citations
from judgments_dagster.extraction.menu import menu_entries, menu_lines, menu_of


@pytest.mark.parametrize(
    ("party", "court", "lines"),
    [
        (
            "art. 60, comma 4, d.P.R. 600/1973 e art. 7 l. 212/2000",
            "art. 60 d.P.R. 600/1973; art. 60, comma 1, d.P.R. 600/1973",
            ["1 art. 60, comma 1, d.P.R. 600/1973 [giudice]", "2 art. 7 l. 212/2000 [parte]"],
        ),
        ("", "art. 60, commi 1 e 4, d.P.R. 600/1973; il d.P.R. 600/1973", ["1 art. 60 d.P.R. 600/1973 [giudice]"]),
        (
            "",
            "art. 1, commi 161 e 162, l. 296/2006",
            ["1 art. 1, comma 161, l. 296/2006 [giudice]", "2 art. 1, comma 162, l. 296/2006 [giudice]"],
        ),
    ],
)
def test_one_entry_for_each_rule_with_who_cites_it(party, court, lines):
    said = {"party": party, "court": court}
    citations = [replace(one, cited_by=speaker) for speaker, text in said.items() for one in find_citations(text)]
    assert menu_lines(menu_of(menu_entries(citations))).splitlines() == lines
