"""The corpus at a glance."""

from typing import Any

from judgments_dagster.search.searching import count_issues
from judgments_dagster.search.sources import most_cited
from judgments_dagster.store.database import Store
from judgments_dagster.store.filters import Filters
from judgments_dagster.store.results import TABLES
from judgments_dagster.verification.whitelist import UNLISTED


def corpus_overview(store: Store) -> dict[str, Any]:
    sums = ", ".join(
        f"coalesce(sum((f.figures -> '{name}')::int), 0) as {name}"
        for name in ("issues", "kept", "repaired", "removed")
    )
    totals = f"""select count(*) as judgments, count(distinct j.court) as courts, {sums} from {TABLES}
        where e.is_current"""
    unlisted = """select lower(claim) as claim, count(*) as judgments, (select name from judgments
        where id = min(judgment_id)) as example
        from principle_claims where bearing = :unlisted
        and extraction_id in (select id from extractions where is_current) group by 1 order by 2 desc, 1 limit 15"""
    return {
        "totals": store.query(totals)[0],
        "years": count_issues(store, Filters())["year"],
        "sources": most_cited(store, Filters(), 15),
        "unlisted": store.query(unlisted, unlisted=UNLISTED),
    }
