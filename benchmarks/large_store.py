"""The filter and search on ten copies of a store that benchmarks.scale left: python -m benchmarks.large_store HOME

The copies are made in SQL, without the files and replies, which neither the filter nor search reads.
"""

import json
import os
import statistics
import sys
import time
from pathlib import Path

from benchmarks.corpus import reference_data
from benchmarks.measure import judgments
from judgments_dagster import Corpus
from judgments_dagster.evaluation.comparison import read_expert_lists
from judgments_dagster.search.shares import update_word_shares
from judgments_dagster.verification.whitelist import BUILT_IN

COPIES, STEP = 10, 1_000_000
_TABLES = (
    "judgments documents extracted_text source_citations extractions extracted_issues filtered_citations "
    "principle_claims search_index searchable_issues citation_network citation_edges"
)
_SHIFTED = {key: f"{key} + copy * {STEP}" for key in ("id", "judgment_id", "document_id", "extraction_id")}
_COLUMNS = """select attname from pg_attribute
    where attrelid = cast(:table as regclass) and attnum > 0 and not attisdropped order by attnum"""


def multiply(store):
    store.query("drop index searchable_issues_words_idx")
    for table in _TABLES.split():
        changed = _SHIFTED | {"name": "name || '-' || copy"}
        columns = ", ".join(changed.get(row.attname, row.attname) for row in store.query(_COLUMNS, table=table))
        store.query(
            f"""set local session_replication_role = replica; insert into {table} overriding system value
            select {columns} from generate_series(1, {COPIES - 1}) copy, {table}"""
        )
    store.query("set local maintenance_work_mem = '1GB'; create index on searchable_issues using gin (words); analyze")
    update_word_shares(store)


def time_search(corpus):
    lists = read_expert_lists(reference_data() / "paper/expert_issues.csv").values()
    queries = [item.question for own in lists for items in own.values() for item in items]
    queries += ["notifica", "avviso di accertamento", "art. 7 l. 212/2000", "d.lgs. 546/92", "prescrizione cartella"]
    for filters in ({}, {}, {"year": 2023, "court": "Napoli"}):
        seconds = []
        for query in queries:
            started = time.perf_counter()
            corpus.search(query, **filters)
            seconds.append(1000 * (time.perf_counter() - started))
        median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
        print(f"search{' with filters' * bool(filters)}: median {median:.0f} ms, 95% under {slow:.0f} ms", flush=True)


def time_refilter(label, home, whitelist):
    result = judgments(
        "refilter",
        "--json",
        environment=os.environ | {"JUDGMENTS_HOME": str(home), "JUDGMENTS_WHITELIST": str(whitelist)},
    )
    changed = json.loads(result.output.splitlines()[-1])["verdicts_changed"]
    print(
        f"{label}: {result.seconds:.0f} s, {changed:,} verdicts changed, {result.peak_mib:.0f} MiB at most", flush=True
    )


if __name__ == "__main__":
    home, parts = Path(sys.argv[1]).absolute(), sys.argv[2:] or ["search", "whitelist", "parser"]
    with Corpus.open(home) as corpus:
        store = corpus.store
        if not store.query(f"select 1 from judgments where id > {STEP} limit 1"):
            multiply(store)
        print(
            *store.query("select (select count(*) from judgments), (select count(*) from searchable_issues)")[0],
            "judgments and issues",
            flush=True,
        )
        if "search" in parts:
            time_search(corpus)
        whitelist = home / "whitelist.json"
        if "whitelist" in parts:
            entries = json.loads(BUILT_IN.read_text("utf-8"))
            for removed in ("principio di cassa", "principio di inerenza", "principio di soccombenza"):
                entries = [entry for entry in entries if entry["standard"] != removed]
                whitelist.write_text(json.dumps(entries))
                time_refilter(f"without the {removed}", home, whitelist)
        if "parser" in parts:
            for stage in ("source_citations", "filtered_citations"):
                store.query(f"update {stage} set version = 'older'")
            time_refilter("after a parser change", home, whitelist if whitelist.exists() else BUILT_IN)
