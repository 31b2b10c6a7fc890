"""One run of some stages on some judgments."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from judgments_dagster.issues import RULES
from judgments_dagster.stages import loop
from judgments_dagster.stages.catalogue import STAGES
from judgments_dagster.stages.run import Report, Run
from judgments_dagster.store import figures
from judgments_dagster.store.failures import clear_failures, failed_judgments
from judgments_dagster.store.scope import Scope


@dataclass
class Pipeline(Run):
    stages: tuple[str, ...] = tuple(STAGES)
    is_command: bool = False  # launched by a command or a program, and not from the UI
    most_judgments: int | None = None

    def scope_at(self, name: str, scope: Scope) -> Scope:
        return scope._replace(extracted_by=RULES) if self.only_free and STAGES[name].is_paid else scope

    def prepare(self, scope: Scope) -> None:
        """Notes in the store what has changed outside it: which files are known, and whitelist edits."""
        for name in self.stages:
            STAGES[name].prepare(self, scope)

    def has_work(self, scope: Scope) -> bool:
        """Call `prepare` first."""
        stages = [STAGES[name] for name in self.stages]
        if any(stage.has_evident_work(self, scope) for stage in stages):
            return True
        with ThreadPoolExecutor(2) as threads:
            found = any(threads.map(lambda stage: stage.has_work(self, self.scope_at(stage.name, scope)), stages))
            threads.shutdown(cancel_futures=True)
        return found

    def materialize(self, name: str, scope: Scope) -> Report:
        stage, report = STAGES[name], self.reports[name]
        stage.prepare(self, scope)
        stage.materialize(self, self.scope_at(name, scope))
        if report.computed >= loop.WORTH_A_WORKER:
            figures.analyze_grown_tables(self.store)
        if report.computed:
            stage.finish(self)
        return report

    def forget_moot_failures(self, name: str, scope: Scope) -> None:
        """Those of earlier runs, for work that is no longer wanted, as after a change of model."""
        failed = failed_judgments(self.store, [name], scope).keys() - failed_judgments(
            self.store, [name], scope, self.run_id
        )
        if moot := failed and failed - set(STAGES[name].outdated(self, Scope(only=list(failed)))):
            with self.store.engine.begin() as connection:
                clear_failures(connection, [name], list(moot))
