import json
import re

import pytest

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.extraction.assembly import merged
from judgments_dagster.extraction.prompts import built_in_prompts, load_prompts
from judgments_dagster.extraction.replies import Details, IssueList
from judgments_dagster.issues import Issue
from judgments_dagster.provider.faults import InvalidReply
from judgments_dagster.provider.request import parse_reply

ISSUE = {"titolo": "Firma", "testo": "Se sia nullo l'atto.", "esito": "", "favorevole_a": "Ufficio", "riassunto": ""}


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (json.dumps([ISSUE]), 1),
        (f"```json\n{json.dumps([ISSUE])}\n```", 1),
        ("[]", 0),
        ('{"questioni":null}', 0),
        ("null", 0),
    ],
)
def test_a_list_is_taken_as_it_is_meant(content, count):
    assert len(parse_reply(content, IssueList, is_new=True).questioni) == count


def test_null_is_an_empty_list():
    details = parse_reply('{"fatti":null,"fonti":null,"altre_fonti":null,"ragionamento":"."}', Details)
    assert (details.fatti, details.fonti, details.altre_fonti) == ([], [], [])


def test_the_prompts_own_examples_are_no_answer():
    examples = re.findall(r"^\{.*", built_in_prompts()("system"), re.MULTILINE)
    for example, shape in zip(examples, (IssueList, Details), strict=True):
        parse_reply(example, shape)
        with pytest.raises(InvalidReply, match="esempio"):
            parse_reply(example, shape, is_new=True)


@pytest.mark.parametrize(("first", "count"), [("taxpayer", 1), ("other", 1), ("tax_authority", 2)])
def test_like_issues_of_two_parts_are_one_unless_their_winners_differ(first, count):
    text = "Se sia valida la notifica della cartella di pagamento consegnata al portiere nel {}."
    issues = [
        Issue(id="", text=text.format(year), in_favour_of=side) for year, side in ((2019, first), (2020, "taxpayer"))
    ]
    assert len(merged(issues)) == count


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("sistema.txt", "x", "not the name of a prompt"), ("system.txt", " ", "empty"), ("details.txt", "x", "{number}")],
)
def test_a_bad_prompt_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(JudgmentsError, match=re.escape(message)):
        load_prompts(tmp_path)
