"""Assigns each judgment to train, validation or test, once, together with its near-duplicates."""

from collections import Counter
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from judgments_dagster.documents.likeness import METHOD, bands_of
from judgments_dagster.store.database import Row, Store, run

_SHARES = ("train",) * 8 + ("validation", "test")
_SPLIT_LOCK = 7_246_004
_BATCH = 1000
_JUDGMENTS = "extracted_text t left join splits s using (judgment_id)"
# The lateral join keeps the plan to a look-up for each judgment, even in a store that has no statistics yet.
_BODIES = f"""select t.judgment_id, t.split, d.body
    from (select judgment_id, s.split, cast(t.data -> 'sections' ->> 'facts' as int) as cover
          from {_JUDGMENTS}
          where judgment_id > :after and (s.split is not null) = :placed and s.banded_by is distinct from :method
          order by judgment_id limit :batch) t,
    lateral (select convert_to(substr(text, t.cover + 1), 'UTF8') as body
             from documents where judgment_id = t.judgment_id and is_current limit 1) d
    order by t.judgment_id"""


def assign_splits(store: Store) -> None:
    if not store.query(f"select from {_JUDGMENTS} where s.split is null limit 1"):
        return
    _forget_other_bands(store)
    # Those that have a split come first, so that their near-duplicates find them.
    for placed in (True, False):
        last: int | None = 0
        while last is not None:
            last = _band_next(store, last, placed)


def splits_of(store: Store, judgment_ids: list[int]) -> dict[int, str]:
    return {
        row.judgment_id: row.split
        for row in store.query("select * from splits where judgment_id = any(:ids)", ids=judgment_ids)
    }


def _forget_other_bands(store: Store) -> None:
    with store.engine.begin() as connection:
        run(connection, "select pg_advisory_xact_lock(:key)", key=_SPLIT_LOCK)
        if run(connection, "update splits set banded_by = null where banded_by <> :method returning 1", method=METHOD):
            run(connection, "delete from split_bands")
            run(connection, "update splits set banded_by = null where banded_by is not null")


def _band_next(store: Store, after: int, placed: bool) -> int | None:
    with store.engine.begin() as connection:
        run(connection, "select pg_advisory_xact_lock(:key)", key=_SPLIT_LOCK)
        # Without the cover, which differs even between serial cases.
        judgments = run(connection, _BODIES, after=after, placed=placed, method=METHOD, batch=_BATCH)
        if not judgments:
            return None
        _place(connection, judgments)
    return int(judgments[-1].judgment_id)


def _place(connection: Connection, judgments: Sequence[Row]) -> None:
    bands = bands_of([judgment.body for judgment in judgments])
    sql = "select band, split from split_bands where band = any(cast(:bands as bigint[]))"
    stored = {row.band: row.split for row in run(connection, sql, bands=_array(b for own in bands for b in own))}
    taken, splits = dict(stored), {}
    for judgment, own in zip(judgments, bands, strict=True):
        neighbours = Counter(taken[band] for band in own if band in taken)
        chosen = neighbours.most_common(1)[0][0] if neighbours else _SHARES[own[0] % len(_SHARES)]
        split = splits[judgment.judgment_id] = judgment.split or chosen
        for band in own:
            taken.setdefault(band, split)
    new = sorted(taken.keys() - stored.keys())
    run(
        connection,
        "insert into split_bands select * from unnest(cast(:bands as bigint[]), cast(:splits as text[]))",
        bands=_array(new),
        splits=_array(map(taken.get, new)),
    )
    run(
        connection,
        """insert into splits select *, :method from unnest(cast(:ids as bigint[]), cast(:splits as text[]))
        on conflict (judgment_id) do update set banded_by = excluded.banded_by""",
        ids=list(splits),
        splits=list(splits.values()),
        method=METHOD,
    )


def _array(values: Iterable[object]) -> str:
    """Of numbers or plain words. The driver takes longer to send a list than the server takes to store it."""
    return "{" + ",".join(map(str, values)) + "}"
