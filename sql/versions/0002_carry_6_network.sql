insert into citation_network (extraction_id, judgment_id, inputs, version, digest, figures, data)
select f.extraction_id, judgment_id, n.inputs, 'released', n.digest, n.figures, n.data
from old_citation_network n join filtered_citations f using (judgment_id);
analyze citation_network (extraction_id, judgment_id);

insert into citation_edges (extraction_id, judgment_id, issue, in_favour_of, type, source, label, reference, cited_name)
select extraction_id, judgment_id, issue, in_favour_of, type, source, label, reference, cited_name
from old_citation_edges join citation_network using (judgment_id);

insert into appeals (judgment_id, reviewed_name) select judgment_id, reviewed_name from old_appeals;
analyze citation_edges, appeals;
