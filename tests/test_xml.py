import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgments_dagster.documents.identity import Identity
from judgments_dagster.errors import BadInput
from judgments_dagster.exchange.pairing import read_extraction
from judgments_dagster.exchange.xml import ENGLISH, ITALIAN, MAX_BYTES, read_xml, schema_error, write_xml
from judgments_dagster.issues import Extraction, Issue, Reference
from judgments_dagster.text.printable import UNPRINTABLE
from tests.support import portal

IDENTITY = Identity("V10", 1, 2024, None)
CLAIMED = """<questioni><questione id="Q1" title="Prescrizione"><text>Se il credito sia prescritto.</text>
<esito_questione favorevole_a="Contribuente">Sì, per Cass. 777/2001.</esito_questione>
<lista_riferimenti_diritto><item id="D1" type="jur" ref="Cass. SS.UU. 23397/2016"/>
<item id="D2" type="jur" ref="Cass. n. 12345/2019"/></lista_riferimenti_diritto>
<motivo_citazione><item id_ref="D1">Esclude il termine lungo.</item>
<item id_ref="D2">Inventata.</item></motivo_citazione>
</questione></questioni>"""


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


@pytest.fixture
def claimed(tmp_path):
    (folder := tmp_path / "claimed").mkdir()
    (folder / f"{portal.SHORT}.xml").write_text(CLAIMED, "utf-8")
    return folder


def test_verify_reports_and_writes_in_the_form_that_came_in(site, examples, claimed):
    lines = site.json("verify", examples, claimed, "--out", "clean")
    assert [(line["judgment"], line["field"], line["reference"], line["verdict"]) for line in lines] == [
        (portal.SHORT, "legal_references", "D1", "kept"),
        (portal.SHORT, "legal_references", "D2", "removed"),
        (portal.SHORT, "issue_outcome", None, "removed"),
    ]
    (text,) = site.json("text", examples / f"{portal.SHORT}.pdf")
    assert "23397/2016" in text["text"][lines[0]["start"] : lines[0]["end"]]
    written = (site.folder / "clean" / f"{portal.SHORT}.xml").read_text("utf-8")
    assert "<questioni" in written
    assert "Esclude" in written
    assert "Inventata" not in written
    assert "does not cite this decision" in site.command("verify", examples, claimed).stdout
    assert "would overwrite" in site.command("verify", examples, claimed, "--out", claimed, status=1).stderr


def test_import_stores_filters_and_asks_no_model(site, provider, examples, claimed):
    site.use(provider)
    (claimed / "orphan.xml").write_text(CLAIMED, "utf-8")
    result = site.command("import", examples, claimed, status=1)
    assert "no judgment named orphan" in result.stderr
    assert "1 kept, 0 repaired, 2 removed" in result.stdout
    site.run(examples / f"{portal.SHORT}.pdf", refresh=True)
    assert not provider.requests
    site.command("export", "xml", "out", "--italian")
    assert 'favorevole_a="contribuente"' in (site.folder / "out" / f"{portal.SHORT}.xml").read_text("utf-8")
