"""What goes on by itself after a fault, and what must not."""

import json
from itertools import pairwise

import pytest

from judgments_dagster.operations.summary import RunCutShort
from judgments_dagster.orchestration.instance import open_instance
from judgments_dagster.orchestration.names import SELECTION_TAG
from judgments_dagster.provider import client
from judgments_dagster.store.scope import select_paths
from tests.integration.test_dagster_sequences import Operator
from tests.support.provider import error

FINISHED = "select count(distinct judgment) from issues"
PAUSE = "select round(extract(epoch from due_at - held_at)) from held_work"


@pytest.fixture
def operator(site, provider, monkeypatch):
    monkeypatch.setattr(client, "_wait", lambda *_: 0)
    with open_instance(site.settings(), site.store) as instance:
        instance.optimize_for_webserver(0, 3600, 10)
        yield Operator(site, provider, instance, monkeypatch, seed=0)


def upload(operator, folder):
    operator.execute(
        "process_files", set(), tags={SELECTION_TAG: select_paths(operator.site.store, [folder]).selection}
    )


def attempt(operator):
    operator.site.store.query("update held_work set due_at = now() where due_at is not null")
    operator.go_on()


def test_a_lasting_fault_meets_one_request_after_ever_longer_pauses(site, provider, operator, write_judgments):
    operator.fault = "key"
    upload(operator, write_judgments(5))
    upload(operator, write_judgments(2, year=2023))
    site.run(write_judgments(7), offline=lambda _: None)
    assert operator.tick("held_work") == []
    pauses, sent = [site.value(PAUSE)], len(provider.requests)
    for _ in range(2):
        attempt(operator)
        pauses.append(site.value(PAUSE))
    assert len(provider.requests) == sent + 2
    assert all(before < after < 90 for before, after in pairwise(pauses))

    operator.fault = None
    attempt(operator)
    assert (site.value(FINISHED), site.value("select count(*) from judgments"), site.corpus.status().held) == (7, 9, [])


def test_an_outage_of_one_judgment_is_tried_again_but_a_refusal_is_not(site, provider, operator, write_judgments):
    faults = {"V10_2024_1": 503, "V10_2024_2": 400}
    provider.script = lambda _, body, __: next(
        (error(faults[key], "no") for key in faults if key in json.dumps(body)), None
    )
    upload(operator, write_judgments(3))
    assert site.value("select count(*) from failures") == 2
    faults.clear()
    attempt(operator)
    assert (site.value(FINISHED), site.rows("select subject from failures")) == (2, [("Sentenza_V10_2_2024",)])


def test_a_command_goes_on_only_with_its_own_model_and_cap(site, provider, operator, write_judgments):
    operator.fault = "key"
    operator.restart(budget_usd=1)
    with pytest.raises(RunCutShort):
        site.corpus.run(write_judgments(2))
    operator.fault = None
    operator.restart(budget_usd=25)
    assert operator.tick("held_work") == []
    operator.restart(budget_usd=1)
    operator.monkeypatch.setenv("JUDGMENTS_MODEL", "dearer")
    assert operator.tick("held_work") == []
    operator.restart(budget_usd=1)
    operator.go_on()
    assert site.value(FINISHED) == 2


def test_the_cap_holds_work_without_runs_until_it_is_raised(site, operator, write_judgments):
    operator.restart(budget_usd=0.0001)
    upload(operator, write_judgments(2))
    attempt(operator)
    assert (site.value(FINISHED), site.value("select count(*) from dagster.runs")) == (0, 1)
    operator.restart()
    operator.go_on()
    assert site.value(FINISHED) == 2
