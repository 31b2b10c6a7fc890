import pytest

from tests.support import portal

CLAIMED = """<questioni><questione id="Q1" title="Prescrizione"><text>Se il credito sia prescritto.</text>
<esito_questione favorevole_a="Contribuente">Sì, per Cass. 777/2001.</esito_questione>
<lista_riferimenti_diritto><item id="D1" type="jur" ref="Cass. SS.UU. 23397/2016"/>
<item id="D2" type="jur" ref="Cass. n. 12345/2019"/></lista_riferimenti_diritto>
<motivo_citazione><item id_ref="D1">Esclude il termine lungo.</item>
<item id_ref="D2">Inventata.</item></motivo_citazione>
</questione></questioni>"""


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
