-- The documented views. They are replaced, not dropped, so that users' own views on them stay; new columns go last.
create or replace view judgment_overview as
select j.name as judgment, j.court, j.degree, j.number, j.year, j.filed_on, j.partition,
       t.data ->> 'outcome' as outcome, m.subject, m.value_eur, m.outcome as portal_outcome, m.link,
       e.extractor,
       (f.figures ->> 'issues')::int as issues,
       (f.figures ->> 'against_ruling')::int = 1 as issues_contradict_ruling,
       t.data ->> 'kind' as kind, t.data ->> 'section' as section, t.data ->> 'subject_line' as subject_line,
       coalesce(t.data ->> 'brought_by', 'other') as brought_by, t.data ->> 'result' as result,
       fates.fate, fates.reviewed_by, fates.is_overturned is true as is_overturned
from judgments j
join extracted_text t on t.judgment_id = j.id
left join (extractions e join filtered_citations f on f.extraction_id = e.id) on e.judgment_id = j.id and e.is_current
left join portal_metadata m on m.name = j.name
left join fates on fates.judgment_id = j.id;

create or replace view issues as
select j.name as judgment, j.court, j.year, f.key as issue, i.title, i.text, i.in_favour_of, i.outcome,
       i.facts, i.reasoning, i.summary, f.id as issue_id, e.extractor, f.data ->> 'role' as role,
       fates.fate, fates.is_overturned is true as is_overturned
from judgments j
left join fates on fates.judgment_id = j.id
join extractions e on e.judgment_id = j.id and e.is_current
join filtered_issues f on f.extraction_id = e.id,
jsonb_to_record(f.data)
    as i(title text, text text, in_favour_of text, outcome text, facts text[], reasoning text, summary text);

create or replace view verdicts as
select j.name as judgment, v.*
from judgments j
join extractions e on e.judgment_id = j.id and e.is_current
join filtered_citations f on f.extraction_id = e.id,
json_to_recordset(f.verdicts)
    as v(issue text, field text, reference text, type text, text text, id text, verdict text, source_id text,
         reason text, start int, "end" int, cited_by text);

create or replace view issue_citations as
select j.name as judgment, e.issue, e.in_favour_of, j.year, e.type, e.source, e.label,
       case when e.source ~ '^(principle|local):' then e.source else split_part(e.source, '~', 1) end as work,
       e.reference, e.reason, cited.name as cited_judgment, fates.fate, fates.is_overturned is true as is_overturned
from reasoned_edges e
join extractions x on x.id = e.extraction_id and x.is_current
join judgments j on j.id = e.judgment_id
left join fates on fates.judgment_id = j.id
left join judgments cited on cited.name = e.cited_name;

create or replace view source_use_by_year as
select source, year, count(*) as issues,
       count(*) filter (where in_favour_of = 'taxpayer' and not is_overturned) as taxpayer_won,
       count(*) filter (where in_favour_of = 'tax_authority' and not is_overturned) as tax_authority_won,
       count(*) filter (where is_overturned) as quashed
from issue_citations
group by source, year;

create or replace view cited_together as
select one.source, other.source as other_source, count(*) as issues
from citation_edges one
join extractions x on x.id = one.extraction_id and x.is_current
join citation_edges other
    on (other.extraction_id, other.issue) = (one.extraction_id, one.issue) and other.source <> one.source
group by one.source, other.source;

create or replace view appeal_links as
select j.name as appeal, a.reviewed_name as reviewed, reviewed.id is not null as in_corpus, a.result, a.in_part
from appeals a
join judgments j on j.id = a.judgment_id
left join judgments reviewed on reviewed.name = a.reviewed_name;
