"""Times every command and page on a store: python -m benchmarks.interfaces HOME PDFS

With no arguments, it times the commands that need no store.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from urllib.parse import quote

from benchmarks.corpus import reference_data
from benchmarks.measure import judgments, measure
from tests.support.needs import free_port, is_listening, running, wait_for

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


def time_store(pdfs, scratch):
    question = "Se la cartella sia nulla per difetto di notifica"
    for arguments in (
        ["run", pdfs],
        ["status"],
        ["refilter"],
        ["search", question],
        ["network", "top"],
        ["network", "top", "--together"],
        *(["export", name, scratch / name] for name in ("xml", "jsonl", "parquet", "csv", "graphml")),
        ["evaluate", "sheet", scratch / "sheet.xlsx"],
    ):
        result = judgments(*arguments)
        print(
            f"{' '.join(word for word in arguments if isinstance(word, str))[:30]}: {result.seconds:.1f} s, "
            f"{result.peak_mib:.0f} MiB",
            flush=True,
        )
    source = json.loads(judgments("network", "top", "--json").output.splitlines()[0])["source"]
    port, name = free_port(), next(pdfs.rglob("*.pdf")).stem
    with running(subprocess.Popen([sys.executable, "-m", "judgments_dagster", "serve", "--port", str(port)])):
        wait_for(lambda: is_listening(port))
        time.sleep(2)
        for page in (
            "/",
            f"/search?q={quote(question)}",
            f"/judgment/{name}",
            f"/judgment/{name}/passage.png?start=1500&end=1540",
            f"/source?id={quote(source)}",
        ):
            started = time.perf_counter()
            urllib.request.urlopen(f"http://127.0.0.1:{port}{page}").read()
            print(f"{page[:60]}: {1000 * (time.perf_counter() - started):.0f} ms")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        time_light_commands()
    else:
        os.environ["JUDGMENTS_HOME"] = sys.argv[1]
        with tempfile.TemporaryDirectory() as scratch:
            time_store(Path(sys.argv[2]), Path(scratch))
