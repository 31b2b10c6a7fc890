"""Writes the backups beside this file, with the code of release 0.1.0 (commit d6c5afa), from invented judgments.

git worktree add ../released d6c5afa
PYTHONPATH=../released python tests/support/released/make.py
"""

import gzip
import json
import shutil
from pathlib import Path
from unittest.mock import patch

from judgments_dagster.stages.tables import STAGES

from judgments_dagster.stages.pipeline import Pipeline
from tests.conftest import Site
from tests.support import portal
from tests.support.provider import Provider, good_completion

HERE = Path(__file__).absolute().parent
FOLDER = Path("/tmp/judgments-0.1.0")
QUERIES = [
    *(f"select * from {view}" for view in ("judgment_overview", "issues", "verdicts", "issue_citations")),
    *(f"select * from {view}" for view in ("source_use_by_year", "cited_together", "appeal_links")),
    *(f"select * from {table}" for table in ("splits", "spending")),
    "select id, name from judgments",
    "select count(*), sum(input_tokens) from requests",
    "select distinct request, md5(content) from replies",
]
COMMANDS = [("search", "avviso di accertamento"), ("network", "top"), ("network", "top", "--together")]
IMPORTED = """<issues><issue id="A" title="Notifica"><text>Se la notifica sia valida.</text><legal_references>
<item id="D1" type="case_law" ref="Cass. n. 1/1999"/></legal_references></issue></issues>"""


def write(site, number, name=portal.LONG, serial_of=None):
    own = f"Sentenza_V10_{number}_2024"
    body = portal.BODIES[name].replace("Ricorrente_1", f"Ricorrente_{serial_of or number}", 1)
    (path := site.folder / f"{own}.txt").write_text(portal.as_text(own, body + "Scrivere a studio@example.org.\n"))
    return path


def until(stage):
    return STAGES[: STAGES.index(stage) + 1]


def killed_after(site, stage, path, **options):
    """As a whole run leaves the store: the follow-ups have been asked ahead."""
    materialize = Pipeline.materialize
    with patch.object(Pipeline, "materialize", lambda *given: given[1] in until(stage) and materialize(*given)):
        site.run(path, **options)


def answered_only(site, path, **settings):
    site.run(path, stages=until("source_citations"))
    with patch("judgments_dagster.store.rows.write"):
        site.run(path, settings=settings)


def export_batch(site, *paths):
    site.command("batch", "export", folder := site.folder / f"batch-{paths[0].stem}", *paths)
    lines = [json.loads(line) for line in (folder / "requests-0001.jsonl").read_text().splitlines()]
    return "".join(
        json.dumps({"custom_id": line["custom_id"], "response": {"body": good_completion(line["body"])}}) + "\n"
        for line in lines
    )


def finished(site):
    site.run(shutil.copytree(portal.EXAMPLES, site.folder / "examples", ignore=shutil.ignore_patterns("*.md")))
    site.run(write(site, 1), settings={"model": None})
    (xml := site.folder / "Sentenza_V10_2_2024.xml").write_text(IMPORTED)
    site.run(path := write(site, 2), imports={str(path): str(xml)})


def midway(site):
    killed_after(site, "issue_lists", write(site, 1))
    killed_after(site, "issue_lists", write(site, 2, portal.SHORT))
    killed_after(site, "issue_details", write(site, 3))
    site.run(path := write(site, 4), settings={"model": None})
    killed_after(site, "corrected_texts", path)
    site.run(path := write(site, 5), settings={"model": "earlier"})
    killed_after(site, "issue_lists", path, refresh=True)
    answered_only(site, write(site, 6))
    answered_only(site, write(site, 7, serial_of=6))
    answered_only(site, write(site, 8), mask_personal_data=False)
    answered_only(site, write(site, 9), context_tokens=4096)
    site.run(path := write(site, 10), stages=until("issue_lists"))
    results = export_batch(site, path)
    results += export_batch(site, write(site, 11, portal.SHORT), write(site, 12, portal.SHORT, serial_of=11))
    (HERE / "midway-results.jsonl.gz").write_bytes(gzip.compress(results.encode(), mtime=0))
    site.run(write(site, 13), stages=until("raw_pdfs"))


def what_it_shows(site):
    site.command("export", "jsonl", dataset := site.folder / "dataset")
    return {
        "dataset": {
            str(path.relative_to(dataset)): [json.loads(line) for line in path.read_text().splitlines()]
            for path in sorted(dataset.rglob("*.jsonl"))
        },
        "queries": {sql: site.value(f"select coalesce(json_agg(q), '[]') from ({sql}) q") for sql in QUERIES},
        "commands": [[command, site.json(*command)] for command in COMMANDS],
    }


if __name__ == "__main__":
    FOLDER.mkdir()
    for build in (finished, midway):
        (folder := FOLDER / build.__name__).mkdir()
        site = Site(folder, None)
        with site.opened, Provider().serving() as provider:
            site.use(provider)
            build(site)
            shown = json.dumps(what_it_shows(site)).encode()
            (HERE / f"{build.__name__}.json.gz").write_bytes(gzip.compress(shown, mtime=0))
            site.command("backup", HERE / f"{build.__name__}.dump")
    shutil.rmtree(FOLDER)
