import json
import shutil
import subprocess
import sys
import urllib.request
from contextlib import ExitStack, contextmanager

import yaml
from dagster import AssetKey, DagsterInstance, Definitions, materialize
from judgments_dagster.assets.partitions import PARTITIONS

from judgments_dagster.definitions import defs
from judgments_dagster.stages.catalogue import STAGES
from tests.integration.test_stages import RESULTS
from tests.support import portal
from tests.support.needs import (
    SCREENSHOTS,
    browser_page,
    free_port,
    is_listening,
    kill_tree,
    program,
    running,
    wait_for,
)
from tests.support.provider import completion, good_reply

LOCATION = "judgments_dagster.definitions"


def test_the_workspace_loads_every_stage_with_readable_partitions():
    assert yaml.safe_load((portal.ROOT / "workspace.yaml").read_text())["load_from"] == [{"python_module": LOCATION}]
    Definitions.validate_loadable(defs)
    specs = {spec.key.to_user_string(): spec for spec in defs.resolve_all_asset_specs()}
    assert set(specs) == {*STAGES, "principle_whitelist"}
    assert all(specs[stage].description and specs[stage].partitions_def == PARTITIONS for stage in STAGES)
    keys = set(PARTITIONS.get_partition_keys())
    assert {"Napoli CGT1|1996", "Campania CGT2|2026", "Other court|Other year"} <= keys
    assert len({key.split("|")[0] for key in keys}) == 125


def test_an_asset_runs_alone_and_its_checks_warn(site, provider, write_judgments, monkeypatch):
    def script(_, body, __):
        reply = good_reply(body)
        for issue in reply.get("questioni", ()):
            issue |= {"favorevole_a": "ufficio", "fonti": []}
        return completion(body, json.dumps(reply))

    provider.script = script
    site.use(provider)
    site.run(write_judgments(12), write_judgments(1, year=2023), stages=tuple(STAGES)[:6])
    for name, value in site.environment().items():
        monkeypatch.setenv(name, value)
    with DagsterInstance.ephemeral() as instance:
        result = materialize(
            defs.assets,
            selection=[AssetKey("filtered_citations")],
            resources=defs.resources,
            partition_key="Napoli CGT1|2024",
            instance=instance,
        )
    (event,) = result.get_asset_materialization_events()
    figures = {name: value.value for name, value in event.materialization.metadata.items()}
    assert (figures["judgments"], figures["issues"], len(site.rows(RESULTS))) == (12, 24, 12)
    assert figures["cost_usd"] > 0
    assert "Se sia fondato" in figures["sample"]
    assert {check.check_name for check in result.get_asset_check_evaluations() if not check.passed} == {
        "usual_share_removed",
        "issues_agree_with_the_ruling",
    }


@contextmanager
def ui(site, **options):
    port = free_port()
    with (site.folder / "ui.log").open("w") as log, running(site.start("ui", "--port", port, output=log, **options)):
        wait_for(lambda: is_listening(port), 120)
        yield f"http://127.0.0.1:{port}"


def finished_runs(site, count, seconds=180):
    """The job and the partition range of each run, once this many have succeeded and no other is under way."""
    sql = """select pipeline_name, status, (select string_agg(value, ' to ' order by key desc) from dagster.run_tags t
        where t.run_id = r.run_id and key ~ 'partition_range') from dagster.runs r order by id"""
    wait_for(lambda: [status for _, status, _ in site.rows(sql) if status != "FAILURE"] == ["SUCCESS"] * count, seconds)
    return [(job, partitions) for job, status, partitions in site.rows(sql) if status == "SUCCESS"]


def launch_backfill(page, button, whole_dimension, chosen):
    # Dagster did not see the files being taken in, and asks whether to go on without their events.
    page.add_locator_handler(confirm := page.get_by_role("button", name="Confirm"), lambda: confirm.click(), times=1)
    page.get_by_role("button", name=button).first.click(timeout=90_000)
    dialog = page.get_by_role("dialog").filter(has_text="Launch runs to materialize")
    dialog.get_by_role("button", name="All", exact=True).nth(whole_dimension).click()
    dialog.get_by_text("Select a partition").first.click()
    page.get_by_placeholder("Filter").last.fill(chosen)
    page.get_by_text("Select all (1)").click()
    dialog.get_by_text("Launch runs to materialize").click()
    dialog.get_by_role("button", name="Launch").click()


def test_backfills_uploads_and_whitelist_edits_in_the_browser(site, provider, write_judgments, tmp_path):
    (whitelist := tmp_path / "list.json").write_text('[{"standard": "principio di inerenza"}]')
    site.use(provider, whitelist=whitelist)
    places = [("V10", 2023), ("V10", 2024), ("U24", 2023), ("U24", 2024)]
    site.run(*(write_judgments(6, portal.LONG, *place) for place in places), stages=("raw_pdfs",))

    def partitions_in(stage):
        return sorted(
            key
            for (key,) in site.rows(f"select distinct partition from judgments j join {stage} on judgment_id = j.id")
        )

    with ui(site) as url, browser_page() as page:
        page.goto(f"{url}/assets/extracted_text?view=partitions")
        launch_backfill(page, "Materialize", 0, "2023")
        assert finished_runs(site, 1) == [("__ASSET_JOB", "Abruzzo CGT2|2023 to Other court|2023")]
        assert partitions_in("extracted_text") == ["Milano CGT1|2023", "Napoli CGT1|2023"]
        assert partitions_in("source_citations") == []

        page.goto(f"{url}/locations/{LOCATION}/jobs/all_stages")
        launch_backfill(page, "Materialize all", 1, "Napoli")
        assert finished_runs(site, 2)[1][1] == "Napoli CGT1|1996 to Napoli CGT1|Other year"
        assert partitions_in("filtered_citations") == ["Napoli CGT1|2023", "Napoli CGT1|2024"]

        (subfolder := site.folder / "home/inbox/new").mkdir()
        for name in ("a.pdf", "a (1).pdf"):
            shutil.copy(portal.EXAMPLES / "Sentenza_V14_90006_2025.pdf", subfolder / name)
        assert finished_runs(site, 3)[2] == ("process_files", None)
        assert len(site.rows(RESULTS)) == 13

        paid, relying = (
            len(provider.requests),
            site.value("select count(*) from issue_citations where type = 'principle'"),
        )
        whitelist.write_text('[{"standard": "principio di cassa"}]')
        assert finished_runs(site, 4)[3] == ("refilter", None)
        assert (
            len(provider.requests),
            site.value("select count(*) from issue_citations where type = 'principle'"),
        ) == (paid, 0)
        assert relying > 0
        assert (
            site.value(
                f"select count(*) from dagster.event_logs where event ~ 'verdicts changed in this run: {relying}'"
            )
            == 1
        )

        page.goto(f"{url}/assets/filtered_citations?view=partitions&partition=Napoli CGT1|2024")
        page.get_by_text("cost_usd").wait_for()
        if SCREENSHOTS:
            page.screenshot(path=f"{SCREENSHOTS}/dagster.png")
        page.goto(f"{url}/runs")
        page.get_by_text("refilter").first.wait_for()


def backfill(url, keys):
    query = "mutation($p: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $p) { __typename } }"
    selector = {
        "partitionSetName": "all_stages_partition_set",
        "repositorySelector": {"repositoryName": "__repository__", "repositoryLocationName": LOCATION},
    }
    body = json.dumps({"query": query, "variables": {"p": {"selector": selector, "partitionNames": keys}}}).encode()
    with urllib.request.urlopen(
        urllib.request.Request(f"{url}/graphql", body, {"Content-Type": "application/json"})
    ) as response:
        return json.load(response)["data"]["launchPartitionBackfill"]["__typename"] == "LaunchBackfillSuccess"


def test_celery_workers_finish_the_partitions_of_a_killed_one(site, other_site, provider, write_judgments):
    port = free_port()
    folders = [
        write_judgments(20, portal.LONG, court, year) for court, year in (("V10", 2021), ("V10", 2022), ("U24", 2024))
    ]
    other_site.use(provider)
    other_site.run(*folders)
    provider.served, provider.delay = 0, 0.5
    site.use(provider, celery_broker=f"redis://127.0.0.1:{port}/0", concurrency=2)
    site.run(*folders, stages=("raw_pdfs",))
    redis = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with ExitStack() as stack:
        stack.enter_context(running(subprocess.Popen(redis, stdout=subprocess.DEVNULL, cwd=site.folder)))
        log = stack.enter_context((site.folder / "workers.log").open("w"))
        workers = [
            stack.enter_context(running(site.start("worker", output=log, home=site.folder / f"worker{n}")))
            for n in range(2)
        ]
        url = stack.enter_context(ui(site))
        # A backfill of a job, on a range and on a single partition: dagster-io/dagster#28861 would drop 2022.
        wait_for(lambda: backfill(url, ["Napoli CGT1|2021", "Napoli CGT1|2022", "Milano CGT1|2024"]))
        wait_for(lambda: site.value("select count(distinct run) from requests") == 2, 180)
        kill_tree(workers[0])
        provider.delay = 0
        finished_runs(site, 2)
    assert site.value("select count(*) from dagster.runs where status = 'FAILURE'") == 1
    assert site.rows(RESULTS) == other_site.rows(RESULTS)


def test_status_and_search_do_not_import_dagster(site):
    for arguments in (["status"], ["search", "notifica"]):
        command = [sys.executable, "-X", "importtime", "-m", "judgments_dagster", *arguments]
        imported = subprocess.run(command, env=site.environment(), capture_output=True, text=True, check=True).stderr
        assert not {"dagster", "openai"} & {line.rpartition("|")[2].strip() for line in imported.splitlines()}
