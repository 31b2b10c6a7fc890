"""Times the filter beyond reading and parsing the judgment: python -m benchmarks.filter_speed"""

import os
import time
from pathlib import Path

from judgments_dagster.citations import find_citations
from judgments_dagster.documents.judgment import structure
from judgments_dagster.documents.speakers import attribute
from judgments_dagster.exchange.xml import read_xml
from judgments_dagster.verification import load_whitelist, verify_judgment

if __name__ == "__main__":
    paper = Path(os.environ["JUDGMENTS_REFERENCE_DATA"]) / "paper"
    whitelist = load_whitelist(paper / "principles.json")
    for run in ("run1", "run2"):
        seconds = []
        for path in sorted((paper / run).glob("*.xml")):
            text = (paper / "judgments" / f"{path.stem}.txt").read_text("utf-8")
            judgment, issues = structure(text, [0]), read_xml(path.read_bytes()).extraction.issues
            citations = attribute(judgment, find_citations(text))
            started = time.process_time()
            verify_judgment(judgment, issues, whitelist, citations=citations)
            seconds.append(time.process_time() - started)
        print(f"{run}: {1000 * sum(seconds) / len(seconds):.2f} ms a judgment, {1000 * max(seconds):.1f} at most")
