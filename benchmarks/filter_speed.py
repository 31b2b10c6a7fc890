"""Times the filter beyond parsing the judgment: python -m benchmarks.filter_speed"""

import os
import time
from pathlib import Path

from judgments_dagster.citations import find_citations
from judgments_dagster.exchange.xml import read_xml
from judgments_dagster.verification import load_whitelist, verify

if __name__ == "__main__":
    paper = Path(os.environ["JUDGMENTS_REFERENCE_DATA"]) / "paper"
    whitelist = load_whitelist(paper / "principles.json")
    for run in ("run1", "run2"):
        seconds = []
        for path in sorted((paper / run).glob("*.xml")):
            text = (paper / "judgments" / f"{path.stem}.txt").read_text("utf-8")
            issues, citations = read_xml(path.read_bytes()).extraction.issues, find_citations(text)
            started = time.perf_counter()
            verify(text, issues, whitelist, citations=citations)
            seconds.append(time.perf_counter() - started)
        print(f"{run}: {1000 * sum(seconds) / len(seconds):.2f} ms a judgment, {1000 * max(seconds):.1f} at most")
