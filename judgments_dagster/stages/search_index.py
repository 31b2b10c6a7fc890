"""The stage `search_index`."""

from judgments_dagster.privacy import mask
from judgments_dagster.search.shares import update_word_shares
from judgments_dagster.search.words import facet, plain_words
from judgments_dagster.stages.filtered_citations import FilteredCitations, filtered_issues_of
from judgments_dagster.stages.run import Run
from judgments_dagster.stages.stage import Stage
from judgments_dagster.store.rows import FILTERED_ISSUES, IS_CURRENT, Result, Table, Work

_WORDS = "to_tsvector('italian', given ->> 'prose') || cast(given ->> 'facets' as tsvector)"
_MOST_INDEXED = 20_000  # characters of a field; PostgreSQL refuses a megabyte, and no real field comes near this


class SearchIndex(Stage):
    """The words of each filtered issue, in `searchable_issues`."""

    table = Table(
        "search_index",
        (FilteredCitations.table,),
        key="extraction_id",
        reads=FILTERED_ISSUES,
        children={"searchable_issues": {**IS_CURRENT, "words": _WORDS}},
    )
    group = "uses"
    contents = "How many words each issue has."

    def compute(self, run: Run, work: Work) -> Result:
        rows, lengths = [], {}
        facets = " ".join(facet(value) for value in (work.identity.court, work.identity.year) if value)
        for issue in filtered_issues_of(work):
            # The question stands twice, since it is what a lawyer's own question resembles most.
            fields = [issue.title, issue.text, issue.text, issue.outcome, issue.summary, " ".join(issue.facts)]
            fields += [issue.reasoning, " ".join(f"{r.ref} {r.reason}" for r in issue.references)]
            words = plain_words(mask(" ".join(field[:_MOST_INDEXED] for field in fields)))
            lengths[issue.id] = words.count(" ") + 1
            rows.append(
                {
                    "issue": issue.id,
                    "in_favour_of": issue.in_favour_of,
                    "length": lengths[issue.id],
                    "given": {"prose": words, "facets": facets},
                }
            )
        return Result(lengths, {"issues": len(rows)}, children={"searchable_issues": rows})

    def finish(self, run: Run) -> None:
        update_word_shares(run.store)
