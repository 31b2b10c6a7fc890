"""Work that the user asked for and a fault held up. It names its judgments, so that no others are ever paid for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judgments_dagster.runtime.digest import digest
from judgments_dagster.store.database import Row, Store, run
from judgments_dagster.store.scope import Scope

# Seconds before each attempt: soon at first, and then ever more seldom.
_PAUSES = [30, 60, 75, 75, 75, 75, 75, 75, 300, 600, 1800, 3600]
_AFTER_A_SILENT_END = 300
_POSTPONE = "update held_work set due_at = now() + make_interval(secs => :pause) where selection = :selection"
# SQL on `judgments j`: why it is held, or null.
HELD_BECAUSE = """(select max(h.cause) from selected_judgments s join held_work h using (selection)
    where s.judgment_id = j.id)"""


class Terms(NamedTuple):
    stages: tuple[str, ...]
    refresh: bool
    model: str | None = None
    cap_usd: float | None = None

    @property
    def selection(self) -> str:
        """Work that is held on the same terms goes on in one run."""
        return "held-" + digest(repr(tuple(self)))


def hold(
    store: Store,
    terms: Terms,
    judgments: Iterable[int],
    cause: str,
    *,
    is_attempt: bool,
    may_pass: bool,
    paths: str | None,
) -> None:
    """`paths` is a selection whose files are still to be taken in."""
    with store.engine.begin() as connection:
        attempts = run(
            connection,
            """insert into held_work as h
            values (:selection, :stages, :refresh, :model, :cap_usd, :cause, 0, now(), null)
            on conflict (selection) do update set (cause, held_at, attempts)
                = (excluded.cause, now(), case when h.cause is null then 0 else h.attempts + :more end)
            returning attempts""",
            **terms._asdict() | {"stages": list(terms.stages)},
            selection=terms.selection,
            cause=cause,
            more=int(is_attempt),
        )[0].attempts
        pause = _PAUSES[min(attempts, len(_PAUSES) - 1)] if may_pass else None
        own = {"selection": terms.selection}
        run(connection, _POSTPONE, pause=pause, **own)
        sql = "insert into selected_judgments select :selection, unnest(cast(:ids as bigint[])) on conflict do nothing"
        run(connection, sql, ids=list(judgments), **own)
        sql = """insert into selected_paths (selection, path, place) select :selection, path,
                place + (select coalesce(max(place), 0) from selected_paths where selection = :selection)
            from selected_paths where selection = :paths and selection <> :selection"""
        run(connection, sql, paths=paths, **own)


def held(store: Store) -> Sequence[Row]:
    return store.query(
        """select *, due_at <= now() as is_due,
            (select count(*) from selected_judgments s where s.selection = h.selection) as judgments
        from held_work h where cause is not null order by held_at"""
    )


def terms_of(store: Store, selection: str | None) -> Terms | None:
    """None for a selection of files."""
    rows = store.query("select * from held_work where selection = :selection", selection=selection)
    return Terms(tuple(rows[0].stages), rows[0].refresh, rows[0].model, rows[0].cap_usd) if rows else None


def judgments_in(store: Store, selection: str) -> set[int]:
    sql = "select array_agg(judgment_id) from selected_judgments where selection = :selection"
    return set(store.query(sql, selection=selection)[0][0] or ())


def let_go(store: Store, selection: str, scope: Scope, *, keeping: Iterable[int] = ()) -> None:
    """Takes the judgments of `scope` out of this held work, and those that have been removed."""
    with store.engine.begin() as connection:
        run(connection, "select from held_work where selection = :held for update", held=selection)
        sql = f"""delete from selected_judgments s where selection = :held
            and not exists (select from unnest(cast(:keeping as bigint[])) kept where kept = s.judgment_id)
            and not exists (select from judgments j where j.id = s.judgment_id and not ({scope.condition}))"""
        run(connection, sql, held=selection, keeping=list(keeping), **scope.parameters)
        if scope.selection == selection:
            run(connection, "delete from selected_paths where selection = :held", held=selection)
        sql = """update held_work set cause = null where selection = :held
            and not exists (select from selected_judgments where selection = :held)
            and not exists (select from selected_paths where selection = :held)"""
        run(connection, sql, held=selection)


def note_attempt(store: Store, selection: str) -> None:
    """So that an attempt that dies before it can say so is not repeated at once."""
    store.query(_POSTPONE, selection=selection, pause=_AFTER_A_SILENT_END)


def try_again_now(store: Store) -> None:
    """For when the settings may have changed."""
    store.query("update held_work set (due_at, attempts) = (now(), 0) where cause is not null")
