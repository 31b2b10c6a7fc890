drop table word_shares;

create table search_index (
    extraction_id bigint primary key references filtered_citations on delete cascade,
    like extracted_text,
    sketch bytea not null       -- a MinHash of the judgment's reasons, by which serial copies are known
);
create index on search_index (judgment_id);

-- The inverted index, in segments of up to 8,192 issues. search/segments.py and catalogue.py have the formats.
create table search_segments (
    id integer generated always as identity primary key,
    revision uuid not null default gen_random_uuid(),  -- tells a reader that its copy of `cards` is old
    issues integer not null,    -- those that are live
    names text[] not null,
    cards bytea not null
);

create table search_postings (
    segment integer not null,
    term text collate "C" not null,
    issues bytea not null,
    uses bytea not null,
    positions bytea not null,
    primary key (segment, term)
) with (toast_tuple_target = 4080);
alter table search_postings alter issues set storage external, alter uses set storage external,
    alter positions set storage external;

-- What the segments have yet to take in: an extraction's issues, or with no entries a change in what is known of it.
create table search_queue (
    id bigint generated always as identity primary key,
    extraction_id bigint not null,
    judgment_id bigint not null,
    entries json
);
create index on search_queue (extraction_id);

create function queue_for_search() returns trigger language plpgsql as $$
begin
    if tg_table_name = 'search_index' then
        insert into search_queue (extraction_id, judgment_id) values (old.extraction_id, old.judgment_id);
    elsif tg_table_name = 'extractions' then
        insert into search_queue (extraction_id, judgment_id) values (new.id, new.judgment_id);
    else
        insert into search_queue (extraction_id, judgment_id)
        select extraction_id, judgment_id from search_index where judgment_id = new.id;
    end if;
    return null;
end $$;
create trigger queue_for_search after delete on search_index for each row execute function queue_for_search();
create trigger queue_for_search after update on extractions for each row
    when ((old.is_current, old.judgment_id) <> (new.is_current, new.judgment_id)) execute function queue_for_search();
create trigger queue_for_search after update on judgments for each row
    when ((old.court, old.year, old.degree) is distinct from (new.court, new.year, new.degree))
    execute function queue_for_search();
