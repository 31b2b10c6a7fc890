insert into search_index (extraction_id, judgment_id, inputs, version, digest, figures, data)
select f.extraction_id, judgment_id, s.inputs, 'released', s.digest, s.figures, s.data
from old_search_index s join filtered_citations f using (judgment_id);
analyze search_index (extraction_id, judgment_id);

-- The index of words is built much faster in one go than row by row.
do $$
declare
    definition text := pg_get_indexdef('searchable_issues_words_idx'::regclass);
begin
    drop index searchable_issues_words_idx;
    insert into searchable_issues (extraction_id, judgment_id, is_current, issue, in_favour_of, length, words)
    select extraction_id, judgment_id, true, issue, in_favour_of, length, words
    from old_searchable_issues join search_index using (judgment_id);
    execute definition;
end $$;
analyze searchable_issues;
