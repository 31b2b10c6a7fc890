"""Random sequences of what an operator does and meets, run in this process on the UI's own storage and sensors."""

import json
import os
import random
import signal
import threading
from contextlib import suppress

import pytest
from dagster import AssetCheckKey, AssetKey, build_sensor_context
from dagster._core.errors import DagsterExecutionInterruptedError
from dagster._core.loader import LoadingContextForTest
from judgments_dagster.assets.partitions import PARTITIONS

from judgments_dagster.definitions import defs
from judgments_dagster.operations.status import read_status
from judgments_dagster.orchestration.instance import open_instance
from judgments_dagster.orchestration.lookout import Lookout
from judgments_dagster.orchestration.names import SELECTION_TAG
from judgments_dagster.stages.catalogue import STAGES
from judgments_dagster.store.held_work import try_again_now
from judgments_dagster.store.scope import select_paths
from tests.integration.test_dagster import use_settings_of
from tests.support import portal
from tests.support.provider import error

YEARS = (2021, 2022, 2023)
# The tables whose rows show that a judgment has come through a stage. No code changes during a test.
_HAS_ROW = {stage: f"exists (select from {stage} where judgment_id = j.id)" for stage in STAGES}


class Operator:
    def __init__(self, site, provider, instance, monkeypatch, seed):
        self.site, self.provider, self.instance, self.monkeypatch = site, provider, instance, monkeypatch
        self.random, self.count, self.fault = random.Random(seed), 0, None
        self.refused, self.asked, self.canceled = set(), set(), set()
        provider.script = self.answer
        self.restart()

    def answer(self, _, body, __):
        if self.fault == "cancel":
            self.fault = None
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            return error(503, "gone")
        if any(f"<{name}>" in json.dumps(body) for name in self.refused):
            return error(400, "not this one")
        return error(401, "wrong key") if self.fault == "key" else None

    def restart(self, budget_usd=25):
        self.site.use(self.provider, budget_usd=budget_usd)
        use_settings_of(self.site, self.monkeypatch)
        self.instance.event_log_storage.colours = Lookout(self.site.store, self.site.settings()).colours
        try_again_now(self.site.store)

    def files(self):
        paths = []
        for _ in range(self.random.randint(1, 3)):
            self.count += 1
            name = f"Sentenza_V10_{self.count}_{self.random.choice(YEARS)}"
            body = portal.BODIES[portal.SHORT].replace("Ricorrente_1", f"Ricorrente_1 <{name}>", 1)
            paths.append(self.site.folder / f"{name}.txt")
            paths[-1].write_text(portal.as_text(name, body), "utf-8")
        return paths

    def execute(self, job, names, **options):
        self.asked |= names
        will_cancel = self.fault == "cancel"
        with suppress(DagsterExecutionInterruptedError, KeyboardInterrupt):
            defs.resolve_job_def(job).execute_in_process(instance=self.instance, raise_on_error=False, **options)
        if will_cancel and not self.fault:
            self.canceled |= names

    def upload(self):
        paths = self.files()
        if not self.refused and self.random.random() < 0.5:
            self.refused.add(paths[0].stem)
        tags = {SELECTION_TAG: select_paths(self.site.store, paths).selection}
        self.execute("process_files", {path.stem for path in paths}, tags=tags)

    def dry_run(self):
        self.site.run(*self.files(), offline=lambda _: None)

    def backfill(self):
        year = self.random.choice(YEARS)
        names = {name for (name,) in self.site.rows(f"select name from judgments where year = {year}")}
        self.execute("all_stages", names, partition_key=f"Napoli CGT1|{year}")

    def tick(self, sensor):
        with build_sensor_context(instance=self.instance, definitions=defs) as context:
            return defs.resolve_sensor_def(sensor).evaluate_tick(context).run_requests

    def go_on(self):
        for request in self.tick("held_work"):
            self.execute("process_files", set(), tags=request.tags)

    def meet(self, fault):
        self.fault = fault
        spent = self.site.value("select usd from spending")
        self.restart(spent + 0.02 if fault == "cap" else 25)
        if not fault:
            self.go_on()

    def check(self):
        self.tick("store_state")
        status = {row["stage"]: row for row in read_status(self.site.store, self.site.settings(), None).stages}
        assets, so_far = [(AssetKey(stage), PARTITIONS) for stage in STAGES], "true"
        values = self.instance.event_log_storage.get_asset_status_cache_values(
            assets, LoadingContextForTest(self.instance)
        )
        for stage, value in zip(STAGES, values, strict=True):
            so_far += f" and {_HAS_ROW[stage]}"
            counts = self.site.rows(
                f"select partition, count(*), count(*) filter (where {so_far}) from judgments j group by 1"
            )
            green = set(value.deserialize_materialized_partition_subsets(PARTITIONS).get_partition_keys())
            red = set(value.deserialize_failed_partition_subsets(PARTITIONS).get_partition_keys())
            assert all((key in green) == (total == done) for key, total, done in counts), stage
            assert status[stage]["finished"] == sum(done for _, _, done in counts)
            sql = f"select partition from judgments j join failures on judgment_id = j.id where stage = '{stage}'"
            assert (
                {key for (key,) in self.site.rows(sql)} <= red <= {key for key, total, done in counts if done < total}
            )
            check = self.instance.get_latest_asset_check_evaluation_record(
                AssetCheckKey(AssetKey(stage), "no_failed_judgments")
            )
            assert check.status.value == ("FAILED" if status[stage]["failed"] else "SUCCEEDED")
        shown = self.instance.get_latest_materialization_event(AssetKey("corpus_status")).asset_materialization.metadata
        assert (shown["done"].value, shown["waiting"].value) == (status[stage]["finished"], status[stage]["waiting"])
        assert {
            name for (name,) in self.site.rows("select name from judgments j join requests on judgment_id = j.id")
        } <= self.asked


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", 2))))
def test_colours_checks_and_status_agree_after_any_sequence(site, provider, monkeypatch, seed):
    with open_instance(site.settings(), site.store) as instance:
        instance.optimize_for_webserver(0, 3600, 10)
        operator = Operator(site, provider, instance, monkeypatch, seed)
        for fault in operator.random.sample([None, "key", "cap", "cancel"], 4):
            operator.meet(fault)
            for _ in range(2):
                operator.random.choice([operator.upload, operator.upload, operator.backfill, operator.dry_run])()
                operator.check()
        operator.meet(None)
        operator.check()
    finished = {name for (name,) in site.rows("select judgment from issues")}
    assert operator.asked - operator.refused - operator.canceled <= finished
