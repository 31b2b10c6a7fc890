import asyncio
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judgments_dagster import JudgmentsError, extract
from tests.support import portal
from tests.support.provider import Provider, error

TAX_CODE = "AAABBB80A01H501U"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_rules_give_issues_that_point_into_the_text(tmp_path, newline):
    text = portal.as_text(portal.SHORT).replace("\n", newline)
    result = extract(text, home=tmp_path / "home")
    assert (result.name, result.extractor, result.cost_usd) == (portal.SHORT, "rules", 0)
    assert [issue.title for issue in result.issues] == [i.title for i in extract(portal.as_text(portal.SHORT)).issues]
    passages = [" ".join(text[r.start : r.end].split()) for issue in result.issues for r in issue.references]
    assert "art. 26 del d.P.R. n. 602/1973" in passages
    assert not (tmp_path / "home").exists()


def test_personal_data_is_masked_unless_asked_for():
    text = f"MOTIVI DELLA DECISIONE\nLa somma è dovuta da {TAX_CODE}, e il ricorso è infondato."
    assert TAX_CODE not in str(extract(text).issues)
    assert TAX_CODE in str(extract(text, mask_personal_data=False).issues)


@pytest.mark.parametrize(("text", "cause"), [(" \n", "no text"), ("a" * 2_000_001, "limit")], ids=["empty", "long"])
def test_bad_text_is_refused(text, cause):
    with pytest.raises(JudgmentsError, match=cause):
        extract(text)


@settings(max_examples=30)
@given(st.text(min_size=1), st.integers(0, 3000))
def test_references_stay_inside_any_text(noise, place):
    whole = portal.as_text(portal.SHORT)
    text = whole[:place] + noise + whole[place:]
    assert all(0 <= r.start < r.end <= len(text) for issue in extract(text).issues for r in issue.references)


def test_a_model_is_asked_even_from_a_running_event_loop_and_within_the_cap():
    with Provider().serving() as provider:

        async def cell(**options):
            return extract(portal.as_text(portal.LONG), model="scripted", base_url=provider.url, **options)

        with pytest.raises(JudgmentsError, match="spending cap"):
            asyncio.run(cell(budget_usd=0))
        assert provider.requests == []
        result = asyncio.run(cell())
        assert (result.extractor, result.cost_usd > 0) == ("scripted", True)
        assert {verdict.verdict for verdict in result.verdicts} >= {"kept", "removed"}
        provider.script = lambda *_: error(401, "Incorrect API key")
        with pytest.raises(JudgmentsError, match="Stopped"):
            asyncio.run(cell())


def test_it_loads_neither_a_database_nor_dagster():
    heavy = {"sqlalchemy", "dagster", "openai"}
    script = f"import sys, judgments_dagster as j; j.extract('x'); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
