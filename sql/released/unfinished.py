"""Gives their turn and menu to the replies that are not yet made into issues, and to outstanding batch requests."""

import json
from collections.abc import Iterator
from functools import partial

from sqlalchemy import Connection, text

from .dossier import Judgment
from .turns import find_turns, part_limits

_BATCH = 200

# Serial cases share a request, which stands in the name of only one. The others are as long as it, from the facts on.
_UNFINISHED = """with finished as (
        select judgment_id, extractor as model from extractions group by 1, 2 having min(step) = 3
    ), begun as (
        (select judgment_id, model from replies union select judgment_id, extractor from extractions where step < 3
            except select * from finished)
        union select judgment_id, model from batch_requests b
            where not exists (select from old_replies r where r.request = b.request)
    ), lengths as materialized (
        select judgment_id, (figures ->> 'characters')::int - (data -> 'sections' ->> 'facts')::int as length
        from extracted_text join (select judgment_id from source_citations) cited using (judgment_id)
    ), serial as (
        select judgment_id, model from lengths
        join (select distinct length, model from begun join lengths using (judgment_id)) shared using (length)
        except select * from finished
    )
    select judgment_id, model from begun join lengths using (judgment_id) union select * from serial order by 1"""
_JUDGMENTS = """select p.id, p.model, d.id as document_id, t.data -> 'judgment' as judgment, c.data as citations, array(
        select request from replies r where r.judgment_id = p.id and r.model = p.model and exists (
            select from requests q where (q.judgment_id, q.request, q.stage) = (p.id, r.request, 'issue_lists'))
        union select request from batch_requests b
        where (b.judgment_id, b.model, b.stage) = (p.id, p.model, 'issue_lists')
    ) as own
    from unnest(cast(:ids as bigint[]), cast(:models as text[])) p(id, model)
    join documents d on d.judgment_id = p.id
    join old_extracted_text t on t.judgment_id = p.id
    join old_source_citations c on c.judgment_id = p.id"""
_STORED_LIMITS = """select (conversation ->> 'part_limit')::int from extractions where conversation is not null
    group by 1 order by count(*) desc limit 20"""
_LOOKUP = """select request, null from old_batch_requests where request = any(:requests)
    union all select request, content from old_replies where request = any(:requests) order by 2 nulls first"""
_SAVE = """with turns as (
        select * from jsonb_to_recordset(cast(:turns as jsonb))
            t(request text, turn text, menu jsonb, judgment_id bigint, document_id bigint)
    ), answered as (
        insert into replies (request, judgment_id, document_id, model, turn, prompts, received_at, menu, content)
        select request, judgment_id, document_id, model, turn, 'released', received_at, menu, content
        from turns join old_replies using (request) where request = any(:requests)
        on conflict (request, judgment_id) do update set turn = excluded.turn, menu = excluded.menu
    )
    insert into batch_requests (request, judgment_id, document_id, stage, model, turn, prompts, menu, shape, characters)
    select request, t.judgment_id, document_id, stage, model, turn, 'released', menu, shape, characters
    from turns t join old_batch_requests using (request) where request = any(:requests)
    on conflict (request, judgment_id) do update set turn = excluded.turn, menu = excluded.menu"""


def name_turns(connection: Connection, context_tokens: int | None) -> Iterator[tuple[int, int]]:
    """Yields how many judgments are done, and of how many."""
    unfinished = connection.execute(text(_UNFINISHED)).all()
    limits = part_limits(list(connection.scalars(text(_STORED_LIMITS))), context_tokens)
    lookup = partial(_lookup, connection)
    for start in range(0, len(unfinished), _BATCH):
        ids, models = zip(*unfinished[start : start + _BATCH], strict=True)
        turns = []
        for row in connection.execute(text(_JUDGMENTS), {"ids": list(ids), "models": list(models)}).all():
            judgment = Judgment(row.judgment["text"], row.judgment["sections"], row.citations)
            for turn in find_turns(judgment, row.model, limits, set(row.own), lookup):
                turns.append({**turn._asdict(), "judgment_id": row.id, "document_id": row.document_id})
        connection.execute(text(_SAVE), {"turns": json.dumps(turns), "requests": [turn["request"] for turn in turns]})
        yield start + len(ids), len(unfinished)


def _lookup(connection: Connection, requests: list[str]) -> dict[str, str | None]:
    return {row[0]: row[1] for row in connection.execute(text(_LOOKUP), {"requests": requests})}
