"""One run of some stages on some judgments."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from judgments_dagster.stages import loop
from judgments_dagster.stages.catalogue import STAGES
from judgments_dagster.stages.run import Report, Run
from judgments_dagster.store import figures
from judgments_dagster.store.scope import Scope


@dataclass
class Pipeline(Run):
    stages: tuple[str, ...] = tuple(STAGES)

    def prepare(self, scope: Scope) -> None:
        """Notes in the store what has changed outside it: which files are known, and whitelist edits."""
        for name in self.stages:
            STAGES[name].prepare(self, scope)

    def has_work(self, scope: Scope) -> bool:
        """Call `prepare` first."""
        with ThreadPoolExecutor(4) as threads:
            return any(threads.map(lambda name: STAGES[name].has_work(self, scope), self.stages))

    def materialize(self, name: str, scope: Scope) -> Report:
        stage, report = STAGES[name], self.reports[name]
        stage.prepare(self, scope)
        stage.materialize(self, scope)
        if report.computed >= loop.WORTH_A_WORKER:
            figures.analyze_grown_tables(self.store)
        if report.computed:
            stage.finish(self)
        return report

    def counts(self, name: str) -> dict[str, int]:
        """Of judgments. `pending` is what the next run computes, and `outdated` what only a refresh does."""
        stage = STAGES[name]
        pending = stage.count_pending(self)
        refreshed = stage.count_pending(replace(self, refresh=True)) if stage.is_paid and self.endpoint else pending
        done, failed = figures.done_and_failed(self.store, name)
        return {"done": done, "pending": pending, "outdated": max(0, refreshed - pending), "failed": failed}
