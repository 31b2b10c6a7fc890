-- An extraction went through four tables, and a run that stopped midway left a newer one in the first of them and an
-- older one in the last. Each is taken from the last table that it reached.
create table old_extractions as
with reached as (
    select l.judgment_id, 1 as stage from old_issue_lists l left join old_issue_details d using (judgment_id)
    where d.inputs is distinct from l.digest
    union all
    select d.judgment_id, 2 from old_issue_details d left join old_corrected_texts c using (judgment_id)
    where c.inputs is distinct from d.digest
    union all
    select judgment_id, 3 from old_corrected_texts
    union all
    select f.judgment_id, 4 from old_filtered_citations f left join old_corrected_texts c using (judgment_id)
    where right(f.inputs, length(c.digest)) = c.digest is not true
)
select judgment_id, stage, stage = max(stage) over (partition by judgment_id) as is_oldest,
       stage - min(stage) over (partition by judgment_id) as age,
       nextval(pg_get_serial_sequence('extractions', 'id')) as id
from reached;
analyze old_extractions;

create view old_claims as
select judgment_id, 1 as stage, digest, figures, data from old_issue_lists
union all select judgment_id, 2, digest, figures, data from old_issue_details
union all select judgment_id, 3, digest, figures, data from old_corrected_texts
union all select judgment_id, 4, digest, jsonb_build_object(
    'issues', figures -> 'issues',
    'references', jsonb_array_length(jsonb_path_query_array(data, '$.extraction.issues[*].references[*]'))
), jsonb_strip_nulls(data -> 'extraction') from old_filtered_citations;

insert into extractions (id, judgment_id, document_id, extractor, origin, version, inputs, step, chosen_at,
                         is_newest, is_superseded, is_current, digest, figures, replies, conversation)
overriding system value
select o.id, judgment_id, d.id, x.extractor,
       case when x.extractor = 'rules' then '' when age = 0 then 'released' else 'released-' || age end,
       case when x.extractor = 'imported' then '' else 'released' end,
       '',
       case when x.extractor in ('rules', 'imported') or stage >= 3 then 3 when x.conversation is null then 2 else 1 end,
       now() - age * interval '1 second', true, false, true,
       c.digest, '{"malformed": 0}' || c.figures, '{}', x.conversation
from old_extractions o
join old_claims c using (judgment_id, stage)
join documents d using (judgment_id),
jsonb_to_record(c.data) x(extractor text, conversation jsonb)
-- The rules keep only one: the oldest, which is the one that is shown.
order by judgment_id, stage desc
on conflict (judgment_id, extractor, origin) do nothing;
analyze extractions (id, judgment_id, extractor, step);

insert into extracted_issues (extraction_id, key, place, data)
select o.id, issue ->> 'id', place, issue
from old_extractions o
join extractions e using (id)
join old_claims c on (c.judgment_id, c.stage) = (o.judgment_id, o.stage),
jsonb_array_elements(c.data -> 'issues') with ordinality i(issue, place);
analyze extracted_issues (extraction_id, key);
