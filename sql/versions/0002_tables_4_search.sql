create table search_index (
    extraction_id bigint primary key references filtered_citations on delete cascade,
    like extracted_text
);
create index on search_index (judgment_id);

create table searchable_issues (
    extraction_id bigint not null references search_index on delete cascade,
    judgment_id bigint not null,
    is_current boolean not null,
    issue text not null,
    in_favour_of text not null,
    length integer not null,
    words tsvector not null,
    primary key (extraction_id, issue),
    foreign key (extraction_id, is_current) references extractions (id, is_current) on update cascade on delete cascade
) with (toast_tuple_target = 8160);
create index on searchable_issues using gin (words);
