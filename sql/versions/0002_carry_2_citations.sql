insert into source_citations (judgment_id, inputs, version, digest, figures, dossier, data)
select judgment_id, inputs, 'released', digest, figures, '', (
    select coalesce(jsonb_agg(citation || jsonb_build_object(
        'source', jsonb_strip_nulls(jsonb_build_object(
            'type', source -> 0, 'number', source -> 1, 'year', source -> 2, 'date', source -> 3,
            'body', source -> 4, 'annex', source -> 5, 'series', source -> 6)),
        'provision', (
            select coalesce(jsonb_agg(jsonb_build_object('level', step -> 0, 'value', step -> 1)), '[]')
            from jsonb_array_elements(citation -> 'provision') step)
    )), '[]')
    from (select citation, citation -> 'source' as source from jsonb_array_elements(data) citation) citations
)
from old_source_citations;
analyze source_citations (judgment_id);
