-- Rows that come from release 0.1.0 have the version 'released', so the next run redoes the free ones.
insert into documents (judgment_id, is_current, path, file_hash, wording, is_pdf, scanned_pages, reader, identifier,
                       digest, page_starts, text)
select j.id, true, j.path,
       coalesce((select file_hash from files f where f.judgment_id = j.id order by f.path <> j.path limit 1), ''),
       j.wording, (r.data ->> 'is_pdf')::boolean, (r.figures ->> 'scanned_pages')::int, 'released', 'released',
       r.digest, coalesce(clean.page_starts, raw.page_starts), coalesce(clean.text, raw.text)
from judgments j
join old_raw_pdfs r on r.judgment_id = j.id
left join old_extracted_text t on t.judgment_id = j.id
left join lateral jsonb_to_record(t.data -> 'judgment') clean(text text, page_starts int[]) on true
-- For a judgment that was read and not yet cleaned.
left join lateral (
    select string_agg(page, E'\n' order by number) as text, array_agg(start::int order by number) as page_starts
    from (
        select page, number, sum(length(page) + 1) over (order by number) - length(page) - 1 as start
        from jsonb_array_elements_text(r.data -> 'pages') with ordinality p(page, number)
        where t.judgment_id is null
    ) pages
) raw on true
order by j.id;
analyze documents (id, judgment_id);

update files f set document_id = d.id from documents d where d.judgment_id = f.judgment_id;

insert into extracted_text (judgment_id, inputs, version, digest, figures, data)
select judgment_id, inputs, 'released', digest, figures, jsonb_build_object(
    'sections', jsonb_build_object('facts', sections[1], 'reasons', sections[2], 'ruling', sections[3]),
    'outcome', data -> 'outcome')
from old_extracted_text, jsonb_to_record(data -> 'judgment') judgment(sections int[]);
analyze extracted_text (judgment_id);
