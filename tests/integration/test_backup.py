from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import make_url

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.runtime.programs import ensure_program
from judgments_dagster.settings import Settings
from judgments_dagster.store.backup import back_up, restore
from judgments_dagster.store.database import connect, open_store
from judgments_dagster.store.server import embedded

RELEASED = Path(__file__).parents[1] / "support" / "released" / "finished.dump"
JUDGMENTS = 8
ISSUES = "select * from issues order by judgment, issue"


def test_a_mistyped_home_creates_no_store_and_spares_the_backup(tmp_path):
    (file := tmp_path / "store.dump").write_bytes(b"good")
    with pytest.raises(JudgmentsError, match="no store"):
        back_up(Settings(home=tmp_path / "mistyped"), file)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"good"]


def test_an_empty_store_never_replaces_a_backup(site):
    (file := site.folder / "store.dump").write_bytes(b"good")
    with pytest.raises(JudgmentsError, match="no store"):
        back_up(site.settings(), file)
    assert site.rows(ISSUES) == []
    with pytest.raises(JudgmentsError, match="is empty"):
        back_up(site.settings(), file)
    assert file.read_bytes() == b"good"


def test_a_failed_restore_leaves_the_store_usable(site, other_site):
    restore(other_site.settings(), RELEASED)
    other_site.store.query("update alembic_version set version_num = '9999'")
    back_up(other_site.settings(), newer := site.folder / "newer.dump")
    whole = RELEASED.read_bytes()
    assert site.rows(ISSUES) == []
    for content, cause in [
        (b"", "too short"),
        (b"not a backup at all", "valid archive"),
        (whole[: len(whole) * 3 // 4], "end of file"),
        (newer.read_bytes(), "newer release"),
    ]:
        (file := site.folder / "bad.dump").write_bytes(content)
        with pytest.raises(JudgmentsError, match=cause):
            restore(site.settings(), file)
        assert site.rows(ISSUES) == []
    assert restore(site.settings(), RELEASED) == JUDGMENTS
    with pytest.raises(JudgmentsError, match="not empty"):
        restore(site.settings(), RELEASED)


def test_restore_on_an_older_server(site, tmp_path, monkeypatch):
    restore(site.settings(), RELEASED)
    back_up(site.settings(), current := tmp_path / "current.dump")
    programs = ensure_program("postgresql", 15, otherwise="") / "bin"
    monkeypatch.setattr(embedded, "program_folder", lambda: programs)
    monkeypatch.setitem(embedded._SETTINGS, "default_toast_compression", "pglz")  # this build has no lz4
    for file in (RELEASED, current):
        settings = Settings(home=tmp_path / file.stem)
        with open_store(settings) as store:
            assert store.query("show server_version")[0][0].startswith("15.")
            assert restore(settings, file) == JUDGMENTS
            assert [tuple(row) for row in store.query(ISSUES)] == site.rows(ISSUES)


def with_ready_made_schemas(site):
    role, url = f"role_{uuid4().hex}", make_url(site.options["database_url"])
    with connect(site.settings()) as owner:
        owner.query(
            f"""create role {role} login;
            revoke all on database {url.database} from public; grant connect on database {url.database} to {role};
            create schema judgments; create schema dagster;
            grant usage, create on schema judgments, dagster to {role}"""
        )
    site.options["database_url"] = url.set(username=role).render_as_string()
    return site


def test_a_role_that_may_create_no_schema(site, other_site, write_judgments):
    site, other_site = with_ready_made_schemas(site), with_ready_made_schemas(other_site)
    assert restore(site.settings(), RELEASED) == JUDGMENTS
    site.command("run", write_judgments(1, year=2021))
    site.command("backup", file := site.folder / "store.dump")
    assert other_site.rows(ISSUES) == []
    assert f"Restored {JUDGMENTS + 1}" in other_site.command("restore", file).stdout
    assert other_site.rows(ISSUES) == site.rows(ISSUES)
