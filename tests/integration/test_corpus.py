"""The Python API, several extractors in one store, and removal."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys

import networkx
import pytest

from judgments_dagster import Corpus, JudgmentsError
from tests.support import portal

TAX_CODE = "AAABBB80A01H501U"


def test_the_manual_runs_as_a_script_with_no_main_guard(site, examples):
    blocks = re.findall(r"```python\n(.*?)```", (portal.ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    (script := site.folder / "script.py").write_text("print('started')\n" + "\n".join(blocks), "utf-8")
    result = subprocess.run(
        [sys.executable, script], cwd=site.folder, env=site.environment(), capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count("started") == 1
    assert all(line in result.stdout for line in ("\n6 ", f"\n{portal.SHORT} ", "['art. 21 d.lgs. 546/1992']"))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_two_corpora_in_a_notebook_do_not_mix(site, other_site, provider, write_judgments):
    site.use(provider)

    async def cell():
        first = site.corpus.run(write_judgments(2))
        return first, other_site.corpus.run(str(write_judgments(1, court="U24")))

    environment = dict(os.environ)
    first, second = asyncio.run(cell())
    assert dict(os.environ) == environment
    assert (first.extractor, first.judgments, second.extractor, second.judgments) == ("scripted", 2, "rules", 1)
    assert [judgment.name for judgment in other_site.corpus] == ["Sentenza_U24_1_2024"]
    assert (len(site.corpus), "Sentenza_U24_1_2024" in site.corpus) == (2, False)
    assert [own.value("select count(*) from dagster.runs") for own in (site, other_site)] == [1, 1]


def test_a_stopped_run_raises_with_its_summary_and_can_go_on(site, provider, write_judgments):
    site.use(provider)
    folder = write_judgments(2)
    (folder / "broken.pdf").write_text("no")
    with Corpus(site.settings(budget_usd=0)) as corpus, pytest.raises(JudgmentsError, match="spending cap") as stop:
        corpus.run(folder)
    assert (stop.value.summary.judgments, stop.value.summary.requests) == (0, 0)
    with pytest.raises(JudgmentsError, match="closed"):
        corpus.search("notifica")
    summary = site.corpus.run(folder)
    assert (summary.judgments, [failure.subject for failure in summary.failed]) == (2, [str(folder / "broken.pdf")])


def test_all_that_it_gives_is_masked(site, tmp_path):
    body = f"MOTIVI DELLA DECISIONE\nIl ricorso di {TAX_CODE} è tardivo, per l'art. 21 del d.lgs. 546/1992."
    (path := tmp_path / "one.txt").write_text(portal.as_text("Sentenza_U13_1_2025", body), "utf-8")
    site.run(path)

    def shown(corpus):
        return [str(vars(*corpus)), str(corpus.search("ricorso tardivo"))]

    assert not any(TAX_CODE in text for text in shown(site.corpus))
    with Corpus(site.settings(mask_personal_data=False)) as unmasked:
        assert all(TAX_CODE in text for text in shown(unmasked))
    site.corpus.export("graphml", graph := tmp_path / "graph.graphml")
    assert TAX_CODE not in graph.read_text("utf-8")


def test_extractors_stand_side_by_side(site, provider, examples):
    site.use(provider, model="first")
    site.run(examples)
    cited = site.corpus.most_cited()
    summary = site.command("run", examples, model="second").stdout
    assert "6 judgments keep their issues by first" in summary
    assert "--refresh" in summary
    site.run(examples / f"{portal.SHORT}.pdf", settings={"model": "second"}, refresh=True)

    corpus = site.corpus
    assert (len(corpus), corpus.judgment(portal.SHORT).extractor) == (6, "second")
    assert corpus.judgment(portal.SHORT, extractor="first").extractor == "first"
    assert corpus.most_cited(extractor="first") == cited
    assert [(one.name, one.issues) for one in corpus.issues()] == [(one.name, one.issues) for one in corpus]
    agreement = site.json("evaluate", "runs", "second", "first")
    assert (agreement[0]["judgments"], agreement[0]["judgments_not_extracted"]) == (1, 5)
    assert {hit.extractor for hit in corpus.search("notifica cartella", extractor="first")} == {"first"}
    assert {hit["judgment"] for hit in site.json("search", "notifica", "--extractor", "second")} == {portal.SHORT}
    hits = [(hit.judgment, hit.issue.id) for hit in corpus.search("notifica cartella", limit=100)]
    assert len(hits) == len(set(hits))
    assert corpus.export("xml", site.folder / "xml", extractor="second") == {"files": 1}
    assert sum(corpus.export("jsonl", site.folder / "rows").values()) == site.value("select count(*) from issues")
    corpus.export("graphml", graph := site.folder / "graph.graphml", extractor="second")
    assert all("kind" in node for node in networkx.read_graphml(graph).nodes.values())

    assert "has: first, second" in site.command("export", "csv", "typo", "--extractor", "frist", status=1).stderr
    assert not (site.folder / "typo").exists()
    assert site.json("evaluate", "runs", "first", "second")[0]["judgments"] == 1
    listed = {row["extractor"]: row["current"] for row in site.json("status") if row["kind"] == "extractor"}
    assert listed == {"first": 5, "second": 1}


def test_a_corrected_text_is_told_of(site, provider, write_judgments):
    (file,) = write_judgments(1).iterdir()
    site.run(file, settings={"model": "scripted", "base_url": provider.url})
    file.write_text(file.read_text("utf-8").replace("portiere", "custode"), "utf-8")
    summary = site.corpus.run(file)
    assert (summary.new_versions, summary.from_earlier_version, summary.left_in_place) == (1, 1, {"scripted": 1})
    assert site.corpus.judgment(file.stem).from_earlier_version


def tables_that_hold(site, *words):
    tables = site.rows(
        "select schemaname || '.' || tablename from pg_tables where schemaname in ('judgments', 'dagster')"
    )
    sql = "select 1 from {} t where cast(t as text) ~* :words limit 1"
    return {table for (table,) in tables if site.store.query(sql.format(table), words="|".join(words))}


def test_a_judgment_that_is_removed_during_a_run_is_sent_no_more(site, provider, examples):
    def remove_at_its_first_request(_, body, __):
        if "ricorrente_1_own" in json.dumps(body):
            sent.append(body)
            site.corpus.remove(name)

    sent, name = [], "Sentenza_V10_7_2024"
    (examples / "own.txt").write_text(
        portal.as_text(name, portal.BODIES[portal.LONG].replace(" Ricorrente_1", " ricorrente_1_own", 1)), "utf-8"
    )
    provider.script = remove_at_its_first_request
    site.use(provider)
    summary = site.corpus.run(examples)
    assert (len(sent), summary.judgments, summary.failures) == (1, 6, 0)
    assert tables_that_hold(site, name, "ricorrente_1_own") == {"judgments.removed_judgments"}
    assert site.corpus.status().spending["requests"] == provider.served


def test_a_removed_judgment_leaves_nothing_and_stays_out_until_asked_back(site, provider, examples):
    site.use(provider)
    site.corpus.run(examples)
    (metadata := site.folder / "metadata.csv").write_text(
        "Codice autorità emittente,Numero provvedimento,Anno,Materia\nV10,90001,2024,Bollo\n", "utf-8"
    )
    site.corpus.import_metadata(metadata)
    spent, traces = site.corpus.status().spending, (portal.SHORT, "portier", "automobil")
    words = site.value("select count(*) from search_postings")
    assert {"dagster.event_logs", "judgments.replies", "judgments.portal_metadata"} <= tables_that_hold(site, *traces)

    assert "no judgment named typo" in site.command("remove", portal.SHORT, "typo", "--yes", status=1).stderr
    command = [sys.executable, "-m", "judgments_dagster", "remove", portal.SHORT]
    refused = subprocess.run(command, env=site.environment(), input="", capture_output=True, text=True)
    assert (refused.returncode, "--yes" in refused.stderr, len(site.corpus)) == (1, True, 6)
    subprocess.run(command, env=site.environment(), input="y\n", text=True, check=True)
    site.corpus.remove(portal.SHORT)
    site.corpus.import_metadata(metadata)
    assert tables_that_hold(site, *traces) == {"judgments.removed_judgments"}
    assert site.corpus.status().spending == pytest.approx(spent)
    assert site.value("select count(*) from search_postings") < words
    events = [json.loads(event) for (event,) in site.rows("select event from dagster.event_logs")]
    assert f"{portal.LONG}: " in str(events)

    shutil.copy(examples / f"{portal.SHORT}.pdf", examples / "copy.pdf")
    summary = site.corpus.run(examples)
    assert (summary.judgments, summary.kept_out, summary.requests) == (5, 2, 0)
    assert site.corpus.status().removed == [portal.SHORT]
    assert site.json("remove", "--undo", portal.SHORT) == [{"judgment": portal.SHORT, "removed": False}]
    assert site.corpus.run(examples).judgments == 6
