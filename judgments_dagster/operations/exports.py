"""From the store to files: XML, datasets and the citation graph."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Literal, get_args

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.exchange.datasets import Row, issue_rows, write_dataset
from judgments_dagster.exchange.graphml import Edge, Node, write_graphml
from judgments_dagster.exchange.xml import ENGLISH, ITALIAN, Dialect, write_xml
from judgments_dagster.extraction.model import prompts_version
from judgments_dagster.extraction.prompts import built_in_prompts
from judgments_dagster.issues import IMPORTED, RULES
from judgments_dagster.network import queries as network
from judgments_dagster.privacy import mask
from judgments_dagster.runtime.workers import batched
from judgments_dagster.settings import Settings
from judgments_dagster.store.database import Store
from judgments_dagster.store.filters import Filters
from judgments_dagster.store.results import TABLES, stored_issues
from judgments_dagster.store.scope import EVERYTHING, Scope
from judgments_dagster.store.splits import assign_splits, splits_of
from judgments_dagster.verification import load_whitelist

Format = Literal["xml", "jsonl", "csv", "parquet", "graphml"]


def export(
    store: Store, settings: Settings, file_format: Format, path: Path, filters: Filters, *, italian: bool
) -> dict[str, int]:
    if file_format not in get_args(Format):
        raise JudgmentsError(f"The format must be one of {', '.join(get_args(Format))}, not {file_format}")
    if file_format == "xml":
        dialect = ITALIAN if italian else ENGLISH
        return {"files": export_xml(store, path, filters, dialect=dialect, masked=settings.mask_personal_data)}
    if italian:
        raise JudgmentsError("Only XML has an Italian form")
    if file_format == "graphml":
        return export_graph(store, graph_file(path), filters)
    return dict(export_dataset(store, settings, path, file_format, filters))


def export_xml(
    store: Store, folder: Path, filters: Filters, scope: Scope = EVERYTHING, dialect: Dialect = ENGLISH, *, masked: bool
) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    count = 0
    for stored in stored_issues(store, filters, scope, masked=masked):
        (folder / f"{stored.name}.xml").write_bytes(write_xml(stored.name, stored.identity, stored.extraction, dialect))
        count += 1
    return count


def export_dataset(store: Store, settings: Settings, folder: Path, file_format: str, filters: Filters) -> Counter[str]:
    assign_splits(store)

    def rows() -> Iterator[tuple[str, Row]]:
        judgments = stored_issues(store, filters, masked=settings.mask_personal_data)
        for batch in batched(judgments, 500):
            splits = splits_of(store, [stored.id for stored in batch])
            # One taken in since the export began has no split yet.
            for stored in filter(lambda stored: stored.id in splits, batch):
                yield from (
                    (splits[stored.id], row)
                    for row in issue_rows(
                        stored.name, stored.identity, stored.extractor, stored.issues, stored.metadata
                    )
                )

    return write_dataset(folder, file_format, rows(), _provenance(store, settings, filters))


def _provenance(store: Store, settings: Settings, filters: Filters) -> dict[str, str]:
    whitelist = load_whitelist(settings.whitelist)
    judged_by = {row.whitelist for row in store.query("select distinct whitelist from principle_claims")} - {
        whitelist.digest
    }
    name = f"`{settings.whitelist.name}`" if settings.whitelist else "The built-in one, which is model-written"
    made_with = [
        row.version
        for row in store.query(
            f"""select distinct e.extractor || ' ' || e.version as version from {TABLES}
            where e.extractor <> all(:unprompted) and {filters.condition()} order by 1""",
            unprompted=[RULES, IMPORTED],
            **filters.parameters,
        )
    ]
    return {
        "version": version("judgments-dagster"),
        "prompts": f"This release's have the digest `{prompts_version(built_in_prompts(), masked=True)}`. "
        + (f"Models, and the prompts that they had: {', '.join(made_with)}." if made_with else "None was used."),
        "whitelist": f"{name}: {len(whitelist.principles)} principles, digest `{whitelist.digest}`."
        + (f" Some verdicts were made with another: {', '.join(sorted(judged_by))}." if judged_by else ""),
        "filters": ", ".join(f"{name} {value}" for name, value in filters._asdict().items() if value) or "None",
        "masking": "Tax codes, VAT numbers, IBANs and e-mail addresses are "
        f"{'' if settings.mask_personal_data else 'not '}masked.",
    }


def graph_file(path: Path) -> Path:
    return path / "citations.graphml" if path.is_dir() or not path.suffix else path


def export_graph(store: Store, path: Path, filters: Filters) -> dict[str, int]:
    counts = {"nodes": 0, "edges": 0}

    def counted() -> Iterator[Node | Edge]:
        for element in _graph(store, filters):
            counts["nodes" if isinstance(element, Node) else "edges"] += 1
            yield element

    write_graphml(path, counted())
    return counts


def _graph(store: Store, filters: Filters) -> Iterator[Node | Edge]:
    judgments = set()
    for stored in stored_issues(store, filters, masked=True):
        judgments.add(stored.name)
        place = {"court": stored.identity.court, "year": stored.identity.year}
        yield Node(stored.name, {"label": stored.name, "kind": "judgment", **place})
        for issue in stored.issues:
            yield Node(
                f"{stored.name}#{issue.id}",
                {"label": issue.text, "kind": "issue", "in_favour_of": issue.in_favour_of, **place},
            )
            yield Edge(stored.name, f"{stored.name}#{issue.id}", {"relation": "decides"})
    for source in network.graph_sources(store, filters):
        yield Node(source.source, {"label": source.label, "kind": source.type, "issues": source.issues})
        if source.cited_judgment in judgments:
            yield Edge(source.source, source.cited_judgment, {"relation": "is"})
    for edge in network.graph_edges(store, filters):
        if edge.name in judgments:
            yield Edge(
                f"{edge.name}#{edge.issue}", edge.source, {"relation": "cites", "reason": mask(edge.reason or "")}
            )
    for appeal in network.graph_appeals(store):
        if {appeal.appeal, appeal.reviewed} <= judgments:
            yield Edge(appeal.appeal, appeal.reviewed, {"relation": "reviews"})
