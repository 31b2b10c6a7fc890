-- Those that are still to be used get their turn and menu next: see released/unfinished.py.
insert into replies (request, judgment_id, document_id, model, prompts, received_at, menu, content)
select request, judgment_id, d.id, r.model, 'released', r.received_at, '[]', r.content
from old_replies r
join (select distinct request, judgment_id from requests) asked using (request)
join documents d using (judgment_id);

insert into batch_requests (request, judgment_id, document_id, stage, model, prompts, menu, shape, characters)
select request, judgment_id, d.id, stage, model, 'released', '[]', shape, characters
from old_batch_requests join documents d using (judgment_id);
analyze replies (request, judgment_id, model), batch_requests;

update extractions e set replies = made.requests
from (select judgment_id, model, array_agg(request) as requests from replies group by 1, 2) made
where (e.judgment_id, e.extractor, e.step) = (made.judgment_id, made.model, 3);
