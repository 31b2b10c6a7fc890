-- The tables that change shape step aside as old_*, until their rows have been carried over.
do $$
declare
    old text;
    index_name text;
begin
    foreach old in array array[
        'raw_pdfs', 'extracted_text', 'source_citations', 'issue_lists', 'issue_details', 'corrected_texts',
        'filtered_citations', 'search_index', 'citation_network', 'principle_claims', 'searchable_issues',
        'citation_edges', 'appeals', 'replies', 'batch_requests'
    ] loop
        for index_name in select indexname from pg_indexes where schemaname = current_schema and tablename = old loop
            execute format('alter index %I rename to %I', index_name, 'old_' || index_name);
        end loop;
        execute format('alter table %I rename to %I', old, 'old_' || old);
    end loop;
end $$;
