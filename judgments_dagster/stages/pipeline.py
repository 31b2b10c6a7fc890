"""One run of some stages on some judgments."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any
from uuid import uuid4

from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError

from judgments_dagster.errors import RunStopped
from judgments_dagster.exchange.pairing import read_extraction
from judgments_dagster.issues import IMPORTED
from judgments_dagster.provider.endpoint import endpoint_for
from judgments_dagster.provider.offline import OfflineClient
from judgments_dagster.provider.request import Request
from judgments_dagster.runtime.workers import CORES, Team, batched, finished, report_progress, team
from judgments_dagster.search import ranking as search
from judgments_dagster.settings import Settings
from judgments_dagster.stages import derived, free, paid
from judgments_dagster.stages.intake import Intake
from judgments_dagster.stages.runner import Executor, Progress, Report, compute_each, run_stage
from judgments_dagster.stages.tables import PAID_STAGES, STAGES, stage_tables
from judgments_dagster.store import rows
from judgments_dagster.store.database import Store, explain
from judgments_dagster.store.ledger import Ledger
from judgments_dagster.store.rows import IMPORTED_VERSION, Result, Work
from judgments_dagster.store.scope import Scope
from judgments_dagster.store.whitelist_effects import outdate_affected_verdicts
from judgments_dagster.verification import Whitelist, load_whitelist

_BATCH, _PAID_BATCH = 100, 16
_WORTH_A_WORKER = 200  # judgments; fewer are done before it has started
_MOST_WORKERS = 12  # each holds up to two connections
_MOST_CLAIMS = 3000  # each is a lock, of which PostgreSQL has 6,400 by default


@dataclass
class Pipeline:
    store: Store
    settings: Settings
    stages: tuple[str, ...] = STAGES
    run_id: str = field(default_factory=lambda: str(uuid4()))
    refresh: bool = False
    limit: int | None = None
    # If set, nothing is sent: it is told of each request whose reply is not stored.
    offline: Callable[[Request[Any]], None] | None = None
    # Extractions made elsewhere, by the path of their judgment.
    imports: Mapping[str, str] = field(default_factory=dict)
    progress: Progress = lambda *_: None
    # Set by a fault that would hit every request, or by the spending cap.
    stopped: RunStopped | None = None
    reports: dict[str, Report] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.endpoint = None if self.imports else endpoint_for(self.settings)
        self.tables = stage_tables(self.endpoint)
        self.resources = ExitStack()
        self._intake: Intake | None = None
        self._paid: paid.PaidStages | None = None

    def close(self) -> None:
        self.resources.close()

    @cached_property
    def whitelist(self) -> Whitelist:
        return load_whitelist(self.settings.whitelist)

    def has_work(self, scope: Scope) -> bool:
        if "raw_pdfs" in self.stages and self._intake_for(scope).has_work():
            return True
        with ThreadPoolExecutor(4) as threads:
            outdated = threads.map(partial(self.outdated, scope=scope), set(self.stages) - {"raw_pdfs"})
            return bool(self.imports) or any(outdated)

    def materialize(self, stage: str, scope: Scope) -> Report:
        if stage == "raw_pdfs":
            report = self._intake_for(scope).run(self.progress)
        elif stage == "issue_lists" and self.imports:
            report = self._import()
        else:
            ids = self.outdated(stage, scope)
            workers = self._workers_for(stage, len(ids))
            report = self._compute_in_workers(stage, ids, workers) if workers > 1 else self._compute(stage, ids)
        if report.computed >= _WORTH_A_WORKER:
            # The next stage's plan needs to know that the tables have grown, and autovacuum takes a minute to notice.
            grown = ["judgments", "selected_judgments", f"{stage} (judgment_id, version)", *self.tables[stage].children]
            self.store.query(f"analyze (skip_locked) {', '.join(grown)}")
        if stage == "search_index" and report.computed:
            search.update_word_shares(self.store)
        self.reports[stage] = report
        return report

    @property
    def _refreshes(self) -> bool:
        # Without a model there is nothing to redo paid rows with: the rules never replace a model's issues.
        return self.refresh and self.endpoint is not None

    def _intake_for(self, scope: Scope) -> Intake:
        if not self._intake:
            self._intake = Intake(self.store, scope, self.settings.inbox, self.limit)
            self.reports["raw_pdfs"] = self._intake.report
        return self._intake

    def outdated(self, stage: str, scope: Scope) -> list[int]:
        if stage == "filtered_citations":
            outdate_affected_verdicts(self.store, self.whitelist)
        with self.store.engine.begin() as connection:
            return rows.outdated_ids(connection, self.tables[stage], scope, refresh=self._refreshes)

    def _compute(self, stage: str, ids: list[int]) -> Report:
        if not ids:
            return Report()
        if self._asks_a_model(stage):
            stages = self._paid_stages()
            batches = min(_MOST_CLAIMS, 3 * self.settings.concurrency) // _PAID_BATCH + 2
            # After a stop the later stages still run, on the replies that were paid for.
            executor = Executor(
                partial(stages.submit, stage),
                _PAID_BATCH,
                batches,
                lambda: stage == "issue_lists" and bool(stages.client.stopped),
            )
        else:
            compute = self._free_computation(stage)
            executor = Executor(lambda batch: finished(compute_each(compute, batch)), _BATCH, 1)
        report = run_stage(
            self.store, self.tables[stage], ids, executor, refresh=self._refreshes, progress=self.progress
        )
        self.stopped = self.stopped or (self._paid.client.stopped if self._paid else None)
        return report

    def _asks_a_model(self, stage: str) -> bool:
        return stage in PAID_STAGES and self.endpoint is not None

    def _workers_for(self, stage: str, judgments: int) -> int:
        workers = min(CORES, _MOST_WORKERS, judgments // _WORTH_A_WORKER)
        if self._asks_a_model(stage):
            return 1 if self.offline else min(workers, self.settings.concurrency // _PAID_BATCH)
        return workers

    def _compute_in_workers(self, stage: str, ids: list[int], workers: int) -> Report:
        """Each worker runs the whole loop on its share, with its own connections, as one more run would."""
        settings = self.settings.model_copy(
            update={
                "concurrency": max(1, self.settings.concurrency // workers),
                "model": self.endpoint and self.endpoint.model,
            }
        )
        options = {"stages": self.stages, "run_id": self.run_id, "refresh": self.refresh, "stopped": self.stopped}
        blocks = list(batched(ids, _PAID_BATCH))
        shares = [[id_ for block in blocks[worker::workers] for id_ in block] for worker in range(workers)]
        report = Report()
        arguments = [(self.store.url, settings, options, self.whitelist, stage, share) for share in shares]
        for own, stopped in self._team.run(
            _compute_share, arguments, lambda done: self.progress(stage, done, len(ids))
        ):
            report.absorb(own)
            self.stopped = self.stopped or stopped
        return report

    @cached_property
    def _team(self) -> Team:
        return self.resources.enter_context(team(min(CORES, _MOST_WORKERS)))

    def _free_computation(self, stage: str) -> Callable[[Work], Result | None]:
        if stage == "filtered_citations":
            return partial(free.filter_citations, self.whitelist)
        return _FREE_COMPUTATIONS[stage]

    def _paid_stages(self) -> paid.PaidStages:
        assert self.endpoint
        if not self._paid:
            ledger = Ledger(self.store, self.run_id, self.settings.budget_usd)
            self.resources.callback(ledger.close)
            client: paid.Client
            if self.offline:
                client = OfflineClient(ledger, self.offline)
            else:
                from judgments_dagster.provider.client import LiveClient

                self.endpoint.check_usable()
                client = LiveClient(self.endpoint, self.settings, ledger)
            client.stopped = self.stopped
            self._paid = paid.PaidStages(self.endpoint, client, self.settings, () if self.offline else self.stages)
            self.resources.callback(self._paid.close)
        return self._paid

    def _import(self) -> Report:
        report = Report()
        sql = """select f.path, j.id, j.partition, r.digest from files f
            join judgments j on j.id = f.judgment_id join raw_pdfs r on r.judgment_id = j.id where f.path = any(:paths)
            and not exists (select from failures where stage = 'raw_pdfs' and subject = f.path) order by f.path"""
        for row in self.store.query(sql, paths=list(self.imports)):
            extraction = read_extraction(self.imports[row.path]).extraction
            result = free.extraction_result(IMPORTED_VERSION, extraction.model_copy(update={"extractor": IMPORTED}))
            with self.store.engine.begin() as connection:
                rows.write(connection, self.tables["issue_lists"], [(row.id, row.digest, result)])
            report.partitions.add(row.partition)
            report.computed += 1
        return report


_FREE_COMPUTATIONS: dict[str, Callable[[Work], Result | None]] = {
    "extracted_text": free.extract_text,
    "source_citations": free.parse_citations,
    "issue_lists": free.list_by_rules,
    "issue_details": paid.copy_details,
    "corrected_texts": paid.check_form,
    "search_index": derived.index_issues,
    "citation_network": derived.link_citations,
}


def _compute_share(
    url: URL, settings: Settings, options: dict[str, Any], whitelist: Whitelist, stage: str, ids: list[int]
) -> tuple[Report, RunStopped | None]:
    store = Store(url)
    try:
        with closing(
            Pipeline(store, settings, progress=lambda _, done, __: report_progress(done), **options)
        ) as pipeline:
            pipeline.whitelist = whitelist  # the file may have been saved again since the run began
            return pipeline._compute(stage, ids), pipeline.stopped
    except DBAPIError as error:
        raise explain(error) from None
    finally:
        store.engine.dispose()
