"""Assigns each judgment to train, validation or test, once, together with its near-duplicates."""

import re
from collections import Counter
from zlib import crc32

from judgments_dagster.store.database import Store, run
from judgments_dagster.store.results import BODY

_WORD = re.compile(r"[a-zà-ù]{2,}")
_SHINGLE = 5  # words
# MinHash in bands: two texts that share 80% of their shingles meet in some band 99.8% of the time.
_BANDS, _ROWS = 16, 5
_SHARES = ("train",) * 8 + ("validation", "test")
_SPLIT_LOCK = 7_246_004


def assign_splits(store: Store) -> None:
    last: int | None = 0
    while last is not None:
        last = _assign_next(store, last)


def splits_of(store: Store, judgment_ids: list[int]) -> dict[int, str]:
    return {
        row.judgment_id: row.split
        for row in store.query("select * from splits where judgment_id = any(:ids)", ids=judgment_ids)
    }


def _assign_next(store: Store, after: int) -> int | None:
    with store.engine.begin() as connection:
        run(connection, "select pg_advisory_xact_lock(:key)", key=_SPLIT_LOCK)
        # Without the cover, which differs even between serial cases.
        unassigned = run(
            connection,
            f"""select judgment_id, {BODY} as body
            from (select * from extracted_text t where judgment_id > :after
                  and not exists (select from splits s where s.judgment_id = t.judgment_id) order by 1 limit 500) t""",
            after=after,
        )
        bands = {row.judgment_id: _bands(row.body) for row in unassigned}
        wanted = [band for own in bands.values() for band in own]
        taken = {
            row.band: row.split
            for row in run(connection, "select * from split_bands where band = any(:bands)", bands=wanted)
        }
        splits = {}
        for judgment_id, own in bands.items():
            neighbours = Counter(taken[band] for band in own if band in taken)
            splits[judgment_id] = (
                neighbours.most_common(1)[0][0] if neighbours else _SHARES[crc32(b"%d" % own[0]) % len(_SHARES)]
            )
            taken |= {band: splits[judgment_id] for band in own if band not in taken}
        for table, rows in (("splits", splits), ("split_bands", taken)):
            sql = f"""insert into {table} select * from unnest(cast(:keys as bigint[]), cast(:splits as text[]))
                on conflict do nothing"""
            run(connection, sql, keys=list(rows), splits=list(rows.values()))
    return max(bands, default=None)


def _bands(text: str) -> list[int]:
    words = _WORD.findall(text.lower())
    shingles = map(" ".join, zip(*(words[offset:] for offset in range(_SHINGLE)), strict=False))
    hashes = sorted(map(crc32, map(str.encode, shingles)), reverse=True) or [crc32(text.encode())]
    # The smallest hash in each bin. A short text fills its empty bins with its smallest of all.
    smallest = {value % (_BANDS * _ROWS): value for value in hashes}
    signature = [smallest.get(bin_, hashes[-1]) for bin_ in range(_BANDS * _ROWS)]
    rows = [repr(signature[band::_BANDS]).encode() for band in range(_BANDS)]
    return [(crc32(row[::-1], band) >> 1) << 32 | crc32(row, band) for band, row in enumerate(rows)]
