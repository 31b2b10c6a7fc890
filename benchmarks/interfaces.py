"""Times every command, page and method on a store: python -m benchmarks.interfaces HOME PDFS

With no arguments, it times the commands that need no store.
"""

import fileinput
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from functools import partial
from pathlib import Path
from urllib.parse import quote

from benchmarks.corpus import reference_data
from benchmarks.measure import judgments, measure
from benchmarks.scale import with_model
from judgments_dagster import Corpus, extract
from tests.support.needs import free_port, is_listening, running, wait_for
from tests.support.provider import Provider, good_completion

_QUESTION = "Se la cartella sia nulla per difetto di notifica"
_TOKEN = "a-token-for-the-benchmark"
_PDFPLUMBER = (
    "import sys, pdfplumber; [page.extract_text() for file in sys.argv[1:] for page in pdfplumber.open(file).pages]"
)


def time_light_commands():
    pdfs, paper = sorted((reference_data() / "pdfs").iterdir()), reference_data() / "paper"
    commands = {
        "import dagster": lambda: measure([sys.executable, "-c", "import dagster"]),
        "--help": lambda: judgments("--help"),
        "cite, a text file": lambda: judgments("cite", next((paper / "judgments").iterdir())),
        "cite, a PDF": lambda: judgments("cite", pdfs[0]),
        "text, 22 PDFs": lambda: judgments("text", *pdfs),
        "verify, 25 judgments": lambda: judgments("verify", paper / "judgments", paper / "run1"),
    }
    for label, command in commands.items():
        print(f"{label}: {min(command().seconds for _ in range(3)):.2f} s")
    print(f"pdfplumber, 22 PDFs: {measure([sys.executable, '-c', _PDFPLUMBER, *pdfs]).seconds:.2f} s")


def time_commands(*commands, **settings):
    environment = os.environ | {f"JUDGMENTS_{name.upper()}": str(value) for name, value in settings.items()}
    for arguments in commands:
        result = judgments(*arguments, environment=environment)
        label = " ".join(word for word in arguments if isinstance(word, str))[:30]
        print(f"{label}: {result.seconds:.1f} s, {result.peak_mib:.0f} MiB", flush=True)


def time_calls(calls):
    for label, call in calls.items():
        started = time.perf_counter()
        call()
        print(f"{label[:40]}: {1000 * (time.perf_counter() - started):.0f} ms", flush=True)


def time_reading(pdfs, scratch):
    time_commands(
        ["run", pdfs],
        ["status"],
        ["status", "--by", "year"],
        ["refilter"],
        ["search", _QUESTION],
        ["survey", _QUESTION],
        ["network", "top"],
        ["network", "top", "--together"],
        *(["export", name, scratch / name] for name in ("xml", "jsonl", "parquet", "csv", "graphml")),
        ["evaluate", "sheet", scratch / "sheet.xlsx"],
        ["backup", scratch / "store.dump"],
    )
    name = min(pdfs.rglob("Sentenza*.pdf")).stem
    with Corpus.open() as corpus:
        source = corpus.most_cited(limit=1)[0].source
        time_calls(
            {
                "Corpus.search, the first": lambda: corpus.search("IVA"),
                "Corpus.search": lambda: corpus.search(_QUESTION),
                "Corpus.survey": lambda: corpus.survey(_QUESTION),
                "Corpus.source": lambda: corpus.source(source),
                "Corpus.judgment": lambda: corpus.judgment(name),
                "Corpus.check_draft": lambda: corpus.check_draft(name, "Vale l'art. 7 l. 212/2000."),
                "Corpus.overview": corpus.overview,
                "Corpus.status": corpus.status,
                "Corpus.most_cited": corpus.most_cited,
                "Corpus.fates": lambda: corpus.fates([name]),
                "Corpus.related": lambda: corpus.related(name),
                "Corpus.sample": lambda: corpus.sample(50),
                "Corpus.judgments, all": lambda: sum(1 for _ in corpus),
                "Corpus.issues, all": lambda: sum(1 for _ in corpus.issues()),
                "extract": lambda: extract(corpus.judgment(name).text, model=None),
            }
        )
    port, question = free_port(), quote(_QUESTION)
    pages = ["/", f"/search?q={question}", f"/survey?q={question}", f"/api/survey?q={question}"]
    pages += [f"/survey.docx?q={question}", f"/source?id={quote(source)}", f"/judgment/{name}"]
    pages += [f"/judgment/{name}/{image}" for image in ("passage.png?start=1500&end=1540", "page.png?page=1")]
    serve = [sys.executable, "-m", "judgments_dagster", "serve", "--port", str(port)]
    with running(subprocess.Popen(serve, env=os.environ | {"JUDGMENTS_TOKEN": _TOKEN}, stderr=subprocess.DEVNULL)):
        wait_for(lambda: is_listening(port))
        time.sleep(2)
        time_calls({page.replace(name, "NAME"): partial(_fetch, port, page) for page in pages})


def _fetch(port, page):
    request = urllib.request.Request(f"http://127.0.0.1:{port}{page}", headers={"Authorization": f"Bearer {_TOKEN}"})
    urllib.request.urlopen(request).read()


def time_changes(pdfs, scratch):
    """On a restored copy, so that the store stays as it is."""
    names = sorted(path.stem for path in pdfs.rglob("Sentenza*.pdf"))
    rows = ["Codice autorità emittente,Numero provvedimento,Anno,Materia"]
    (scratch / "metadata.csv").write_text(
        "\n".join(rows + [",".join([*n.split("_")[1:], "Iva"]) for n in names]), "utf-8"
    )
    copy = {"home": scratch / "copy", "model": "gpt-6-luna"}
    time_commands(
        ["restore", scratch / "store.dump"],
        ["metadata", scratch / "metadata.csv"],
        ["batch", "export", scratch / "batches", "--refresh"],
        **copy,
    )
    requests = sorted((scratch / "batches").iterdir())
    with (scratch / "results.jsonl").open("w") as results, fileinput.input(requests, encoding="utf-8") as lines:
        for line in map(json.loads, lines):
            response = {"status_code": 200, "body": good_completion(line["body"])}
            print(json.dumps({"custom_id": line["custom_id"], "response": response}), file=results)
    time_commands(
        ["batch", "import", scratch / "results.jsonl"],
        ["import", pdfs, scratch / "xml"],
        ["evaluate", "runs", "imported", "deepseek-flash"],
        ["remove", "--yes", Path(names[0])],
        **copy,
    )


if __name__ == "__main__":
    if len(sys.argv) == 1:
        time_light_commands()
    else:
        with tempfile.TemporaryDirectory() as scratch, Provider(keep_requests=False).serving() as provider:
            os.environ |= with_model(sys.argv[1], provider.url)
            time_reading(Path(sys.argv[2]), Path(scratch))
            time_changes(Path(sys.argv[2]), Path(scratch))
