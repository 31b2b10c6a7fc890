create table citation_network (
    extraction_id bigint primary key references filtered_citations on delete cascade,
    like extracted_text
);
create index on citation_network (judgment_id);

create table citation_edges (
    extraction_id bigint not null references citation_network on delete cascade,
    judgment_id bigint not null,
    issue text not null,
    in_favour_of text not null,
    type text not null,
    source text not null,     -- the act down to its article, the decision or the principle
    label text not null,
    reference text not null,
    cited_name text           -- the name that the source has if it is a judgment of the corpus
);
create index on citation_edges (extraction_id);
create index on citation_edges (source);
create index on citation_edges (cited_name) where cited_name is not null;

-- An edge with the reason that its issue gives.
create view reasoned_edges as
select e.*, (
    select r ->> 'reason' from filtered_issues i, jsonb_array_elements(i.data -> 'references') r
    where (i.extraction_id, i.key, r ->> 'id') = (e.extraction_id, e.issue, e.reference) limit 1
) as reason
from citation_edges e;

create table appeals (
    judgment_id bigint not null references extracted_text on delete cascade,
    reviewed_name text not null
);
create index on appeals (judgment_id);
create index on appeals (reviewed_name);
