import pytest

from judgments_dagster.citations import Source
from judgments_dagster.issues import Cited, Issue, Reference
from judgments_dagster.verification import MARKER, verify
from tests.unit.verification.claims import judge


@pytest.mark.parametrize(
    ("source", "claim", "verdicts", "passed_on"),
    [
        ("Vale l'art. 7 dello Statuto del contribuente.", "art. 7 L. 212/2000", "kept", ["art. 7 l. 212/2000"]),
        ("Vale l'art. 7, comma 1, l. 212/2000.", "art. 7, comma 2, l. 212/2000", "repaired", ["art. 7 l. 212/2000"]),
        (
            "Vale l'art. 7 l. 212/2000, che al secondo comma elenca i dati.",
            "art. 7, comma 2, l. 212/2000",
            "kept",
            ["art. 7, comma 2, l. 212/2000"],
        ),
        (
            "Valgono l'art. 7 l. 212/2000 e l'art. 3 l. 241/1990.",
            "artt. 7 e 3 l. 212/2000",
            "kept removed",
            ["art. 7 l. 212/2000"],
        ),
        ("Vale l'art. 19 d.lgs. 546/1992.", "art. 19 D.L. 546/1992", "repaired", ["art. 19 d.lgs. 546/1992"]),
        (
            "Vale l'art. 1, comma 161, l. 296/2006.",
            "art. 161 l. 296/2006",
            "repaired",
            ["art. 1, comma 161, l. 296/2006"],
        ),
        ("Vale l'art. 19 del d.lqs. 546/1992.", "art. 19 d.lgs. 546/1992", "kept", ["art. 19 d.lgs. 546/1992"]),
        ("Vale l'art. 19, 546/92.", "art. 19 d.lgs. 546/1992", "kept", ["art. 19 d.lgs. 546/1992"]),
        ("Così CGUE, cause riunite C-439/04 e C-440/04.", "CGUE C-440/04", "kept", ["CGUE, causa C-440/04"]),
        ("Vale l'art. 12 delle preleggi.", "art. 12 c.c.", "removed", []),
        ("Vale l'art. 8 del contratto, conforme alla l. 392/1978.", "art. 8 l. 392/1978", "removed", []),
        ("Vale il decreto Ristori quater.", "decreto Ristori quater", "kept", ["decreto Ristori quater"]),
        ("Così Cass. 3 marzo 2020, n. 5811.", "Cass. 4 marzo 2020, n. 5811", "repaired", ["Cass. n. 5811/2020"]),
        ("Così CTR Lazio n. 5811/2020.", "Cass. n. 5811/2020", "repaired", ["CTR Lazio n. 5811/2020"]),
        ("Così CTR Lazio n. 58/2020 e CTP Bari n. 58/2020.", "Cass. n. 58/2020", "removed", []),
        ("Così Cass. n. 5811/20020.", "Cass. n. 5811/2020", "kept", ["Cass. n. 5811/2020"]),
        ("Così la sentenza n. 58/2020.", "Cass. n. 58/2020", "repaired", ["sentenza n. 58/2020"]),
        ("Appello avverso la sentenza n. 58/2020 della CTP di Bari.", "CTP Bari n. 58/2020", "removed", []),
        ("Vale l'art. 162 dJ.vo 7.9.2005, n. 209.", "d.lgs. 209/2005", "kept", ["d.lgs. 209/2005"]),
        ("Così Cass. s. n. 22800/2015.", "Cass. n. 22800/2015", "kept", ["Cass. n. 22800/2015"]),
        ("Come da Cass. n. 9/2017, sono dovuti euro 730 per il 2016.", "Cass. n. 730/2016", "removed", []),
        ("Oltre accessori di legge. Così deciso il 17.3.2021.", "legge n. 3/2021", "removed", []),
        ("Nel caso n. 32/2013 manca la prova.", "Cass. n. 32/2013", "removed", []),
        ("Vale l'art. 7, comma 1, l. 212/2000.", "urn:nir:stato:legge:2000;212~art7", "kept", ["art. 7 l. 212/2000"]),
        ("Vale l'art. 7 l. 212/2000.", "urn:nir:stato:legge:2000;212~art8", "removed", []),
        ("Così Cass. S.U. n. 248/2015.", "Cass. n. 248/2015", "kept", ["Cass., Sezioni Unite, n. 248/2015"]),
        ("Così Cass. n. 248/2015.", "Cass. SS.UU. n. 248/2015", "repaired", ["Cass. n. 248/2015"]),
        ("Così Cass., sez. V, n. 248/2015.", "Cass. sez. trib. n. 248/2015", "kept", ["Cass., Sez. 5, n. 248/2015"]),
        ("Per la Cassazione la cartella n. 5811/2020 è nulla.", "Cass. n. 5811/2020", "removed", []),
    ],
)
def test_verdicts(source, claim, verdicts, passed_on):
    result = judge(source, claim, "case_law" if claim[0] == "C" else "legislation")
    assert [verdict.verdict for verdict in result.verdicts] == verdicts.split()
    assert [reference.ref for reference in result.issues[0].references] == passed_on
    for reference in result.issues[0].references:
        assert 0 <= reference.start < reference.end <= len(source)


def test_the_own_number_is_no_precedent_wherever_it_stands():
    source = "Sentenza n. 77/2023\nLa Corte segue la Cassazione."
    assert not judge(source, "Cass. n. 77/2023", "case_law", own_number=(77, 2023)).issues[0].references


def test_a_bundle_is_split_and_each_member_keeps_the_reason():
    (issue,) = judge("Cass. n. 101/2020 e n. 202/2021", "Cass. nn. 101/2020, 999/2020, 202/2021", "case_law").issues
    assert [(r.id, r.urn, r.reason) for r in issue.references] == [
        ("D1.1", "ECLI:IT:CASS:2020:101CIV", "Perché."),
        ("D1.2", "ECLI:IT:CASS:2021:202CIV", "Perché."),
    ]


@pytest.mark.parametrize(
    ("source", "prose", "written"),
    [
        ("art. 1, commi da 937 a 941, l. 205/2017", "artt. 937-940 l. 205/2017", "art. 1, commi 937-940, l. 205/2017"),
        ("artt. 2727, 2728 e 2729 c.c.", "artt. 2727-2730 c.c.", f"artt. 2727-2729 c.c.; {MARKER}"),
        ("artt. 2727 e 2728 c.c.", "artt. 2727-2729 c.c.", f"art. 2727 c.c.; art. 2728 c.c.; {MARKER}"),
    ],
)
def test_a_range_in_prose_stays_a_range(source, prose, written):
    (issue,), _ = verify(f"Si vedano {source}", [Issue(id="Q1", reasoning=f"Vedi {prose} sul punto.")])
    assert issue.reasoning == f"Vedi {written} sul punto."
    assert verify(f"Si vedano {source}", [issue]).issues[0].reasoning == issue.reasoning


def test_every_prose_field_is_checked():
    prose = "Per l'art. 3 del D.Lgs. n. 471/1997 e gli artt. 2697 e 2729 c.c. Il giudice respinge."
    reference = Reference(id="D1", type="legislation", ref="art. 2697 c.c.", reason=prose)
    issue = Issue(
        id="Q1",
        title=prose,
        text=prose,
        outcome=prose,
        facts=[prose],
        references=[reference],
        reasoning=prose,
        summary=prose,
    )
    (clean,), verdicts = verify("Si applica l'art. 2697 c.c.", [issue])
    fields = {
        clean.title,
        clean.text,
        clean.outcome,
        *clean.facts,
        clean.references[0].reason,
        clean.reasoning,
        clean.summary,
    }
    assert fields == {f"Per l'{MARKER} e gli art. 2697 c.c.; {MARKER}. Il giudice respinge."}
    assert len({verdict.field for verdict in verdicts}) == 8


def test_prose_may_name_the_decision_under_appeal():
    source = "Appello avverso la sentenza n. 58/2020 della CTP di Bari."
    issue = Issue(id="Q1", summary="La CTP di Bari, con sentenza n. 58/2020, aveva respinto il ricorso.")
    assert verify(source, [issue]).issues[0].summary == issue.summary


def test_a_repaired_reference_carries_what_the_judgment_cites():
    (issue,) = judge("Vale l'art. 19 d.lgs. 546/1992.", "art. 19, comma 2, D.L. 546/1992").issues
    assert issue.references[0].cited == Cited.of(Source("dlgs", "546", 1992), (("art", "19"),))


def test_a_reference_edited_after_filtering_is_judged_by_its_new_words():
    source = "Così Cass. n. 101/2020."
    (issue,) = judge(source, "Cass. n. 101/2020", "case_law").issues
    issue.references[0].ref = "Cass. n. 999/2020"
    assert [verdict.verdict for verdict in verify(source, [issue]).verdicts] == ["removed"]
