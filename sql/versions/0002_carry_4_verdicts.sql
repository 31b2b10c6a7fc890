insert into filtered_citations (extraction_id, judgment_id, inputs, version, digest, figures, verdicts, data)
select o.id, judgment_id, f.inputs, 'released', f.digest, f.figures, f.data -> 'verdicts', (
    select coalesce(jsonb_object_agg(claimed.key, (
        select coalesce(jsonb_object_agg(field, value), '{}') from jsonb_each(issue) fields(field, value)
        where value is distinct from claimed.data -> field
    )), '{}')
    from jsonb_array_elements(jsonb_strip_nulls(f.data -> 'extraction' -> 'issues')) issue
    join (select key, data || '{}' as data from extracted_issues where extraction_id = o.id offset 0) claimed
        on claimed.key = issue ->> 'id'
)
from old_filtered_citations f join old_extractions o using (judgment_id) where o.is_oldest;
analyze filtered_citations (extraction_id, judgment_id);

insert into principle_claims (extraction_id, judgment_id, claim, bearing, whitelist)
select extraction_id, judgment_id, claim, bearing, whitelist
from old_principle_claims join filtered_citations using (judgment_id);

-- From here on, the current extraction is the filtered one.
select settle_extractions(array(select judgment_id from extractions group by 1 having count(*) > 1));

drop view old_claims;
drop table old_extractions;
