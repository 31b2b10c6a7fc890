import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.integration.test_stages import RESULTS
from tests.support import portal
from tests.support.needs import kill_tree, wait_for
from tests.support.provider import good_completion

SPENT = "select sum(cost_usd) from requests"


@pytest.fixture(autouse=True)
def scripted(site, provider):
    site.use(provider)
    assert site.store


def test_the_cap_holds_across_runs_at_once_and_leaves_finished_judgments(site, provider, write_judgments):
    site.options |= {"budget_usd": 0.5, "concurrency": 2}
    folders = [write_judgments(40, portal.LONG, year=year) for year in (2023, 2024)]
    with ThreadPoolExecutor() as threads:
        stops = [str(pipeline.stopped) for pipeline in threads.map(site.run, folders)]
    assert all("JUDGMENTS_BUDGET_USD" in stop for stop in stops)
    assert 0.4 < site.value(SPENT) <= 0.5
    assert site.value("select usd from spending") == pytest.approx(site.value(SPENT))
    assert site.rows("select * from failures") == []
    assert site.rows(RESULTS)
    site.run(settings={"budget_usd": 25})
    assert len(site.rows(RESULTS)) == 80
    assert set(provider.attempts.values()) == {1}


@pytest.mark.parametrize("runs", [1, 3])
def test_a_dear_model_passes_the_cap_by_one_request_at_most(site, provider, write_judgments, runs):
    provider.script, provider.delay = lambda _, body, __: good_completion(body, cost=0.5), 0.05
    site.options["budget_usd"] = 2
    with ThreadPoolExecutor() as threads:
        list(threads.map(site.run, [write_judgments(25, year=2020 + run) for run in range(runs)]))
    assert 1.5 <= 0.5 * len(provider.requests) == site.value(SPENT) <= (2 if runs == 1 else 2.5)


def test_requests_widen_once_their_cost_is_known(site, provider, write_judgments):
    provider.delay = 0.3
    site.run(write_judgments(12))
    assert provider.most_in_flight > 5


def test_requests_that_are_cut_off_are_booked_alike(site, provider, write_judgments):
    provider.delay, folder = 60, write_judgments(1)
    for count, end in enumerate((lambda process: os.killpg(process.pid, signal.SIGINT), kill_tree), 1):
        process = site.start("run", folder)
        wait_for(lambda: len(provider.requests) == count)  # noqa: B023
        end(process)
        process.communicate(timeout=60)
    provider.delay = 0
    site.run(folder)
    first, second, answered = site.rows("select cost_usd, is_estimate, error from requests order by sent_at")
    assert first == second == (first[0], True, "interrupted")
    assert answered[0] / 2 < first[0] < answered[0] * 2
    assert site.value("select usd from spending") == pytest.approx(site.value(SPENT))


def test_a_request_in_flight_is_known_by_its_lock_and_not_by_a_process_id(site, provider, write_judgments):
    site.run(folder := write_judgments(1))
    site.store.query("delete from extractions; delete from replies; update requests set holder = pg_backend_pid()")
    site.run(folder)
    assert (len(provider.requests), len(site.rows(RESULTS))) == (2, 1)


def test_the_ledger_never_reads_all_earlier_requests(site, provider, write_judgments):
    site.store.query("analyze requests")  # while it is empty, when a scan looks cheapest
    site.run(write_judgments(30), settings={"concurrency": 1})
    scans = "select seq_tup_read, n_tup_ins from pg_stat_user_tables where relname = 'requests'"
    wait_for(lambda: site.rows(scans)[0][1] == provider.served)
    assert site.rows(scans)[0][0] < provider.served
