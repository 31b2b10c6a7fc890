import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgments_dagster.documents.identity import Identity
from judgments_dagster.errors import BadInput
from judgments_dagster.exchange.pairing import read_extraction
from judgments_dagster.exchange.xml import ENGLISH, ITALIAN, MAX_BYTES, read_xml, schema_error, write_xml
from judgments_dagster.issues import Extraction, Issue, Reference
from judgments_dagster.text.printable import UNPRINTABLE

IDENTITY = Identity("V10", 1, 2024, None)


def issue_of(text):
    reference = Reference(id="D1", type="case_law", ref="Cass. n. 1/2020", reason=text, start=0, end=1)
    return Issue(
        id="Q1",
        text=text,
        outcome=text,
        in_favour_of="taxpayer",
        facts=[f"Fatto {text}".strip()],
        references=[reference],
        summary=text,
    )


@given(st.text())
def test_any_text_gives_valid_xml(text):
    assert schema_error(write_xml("x", IDENTITY, Extraction(extractor=text, issues=[issue_of(text)]))) is None


@given(st.text().map(lambda text: " ".join(UNPRINTABLE.sub("", text).split())), st.sampled_from([ENGLISH, ITALIAN]))
def test_both_forms_read_back(text, dialect):
    issue = issue_of(text)
    (read,) = read_xml(write_xml("x", IDENTITY, Extraction(extractor="m", issues=[issue]), dialect)).extraction.issues
    issue.references[0].start = issue.references[0].end = None
    assert read == issue


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (
            '<!DOCTYPE issues [<!ENTITY x SYSTEM "secret.txt">]><issues><issue><text>&x;</text></issue></issues>',
            "DOCTYPE",
        ),
        ("<issues><issue>", "not well-formed"),
        ("<html/>", "root element"),
        ("<issues><issue><sommario/></issue></issues>", "<sommario> is not expected"),
        ('<issues><issue><issue_outcome in_favour_of="noi"/></issue></issues>', 'in_favour_of="noi"'),
    ],
)
def test_bad_xml_is_refused(xml, message):
    with pytest.raises(BadInput, match=message):
        read_xml(xml.encode())


def test_oversized_xml_is_refused(tmp_path):
    (path := tmp_path / "big.xml").write_bytes(b"<issues>" + b" " * MAX_BYTES + b"</issues>")
    with pytest.raises(BadInput, match="limit of 5 MiB"):
        read_extraction(str(path))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["Q7", "A"], ["Q7", "A"]),
        (["Q1", "Q1"], ["Q1", "Q2"]),
        (["Q2", " Q2 ", "Q1"], ["Q1", "Q2", "Q3"]),
        (["Q2", ""], ["Q1", "Q2"]),
        (["Q" * 5000], ["Q1"]),
    ],
)
def test_every_issue_gets_an_id_of_its_own(written, read):
    elements = "".join(f'<issue id="{id_}" title="{place}"/>' for place, id_ in enumerate(written))
    issues = read_xml(f"<issues>{elements}</issues>".encode()).extraction.issues
    assert [(int(issue.title), issue.id) for issue in issues] == list(enumerate(read))
