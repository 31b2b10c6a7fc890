-- One extractor's issues for one version of a judgment. Paid and imported ones are never replaced, only added to.
create table extractions (
    id bigint generated always as identity primary key,
    judgment_id bigint not null references judgments on delete cascade,
    document_id bigint not null references documents,
    extractor text not null,    -- 'rules', 'imported' or a model's name
    origin text not null,       -- tells it from that extractor's others; '' for the rules, which keep only one
    version text not null,      -- a digest of the rules' code, or of the model's prompts; '' if imported
    inputs text not null,       -- what it was made from: for a model, the dossier
    step smallint not null,     -- how far it has come: 1 listed, 2 detailed, 3 corrected
    chosen_at timestamptz not null default clock_timestamp(),
    -- These three are kept by settle_extractions().
    is_newest boolean not null,      -- the one that is current, or will be once it is finished and filtered
    is_superseded boolean not null,  -- its extractor has finished a newer one
    is_current boolean not null,     -- the one that is shown
    digest text not null,       -- of its issues
    figures jsonb not null,
    replies text[] not null,    -- the requests whose replies it was made from
    conversation jsonb,         -- what step 2 needs, while it is at step 1
    unique (judgment_id, extractor, origin)
);
create index on extractions (document_id);

-- Each issue as its extractor gave it.
create table extracted_issues (
    id bigint generated always as identity primary key,
    extraction_id bigint not null references extractions on delete cascade,
    key text not null,          -- Q1
    place integer not null,
    data jsonb compression pglz not null,
    unique (extraction_id, key)
);
-- An issue is about as large as a row may be, so it stays in the table and spares the cost of a TOAST chunk.
alter table extracted_issues alter data set storage main;

create view issue_lists as
select e.judgment_id, e.id as extraction_id, e.extractor, e.step, e.is_newest, e.version, e.digest, e.figures,
       json_build_object('extractor', e.extractor, 'conversation', e.conversation, 'issues', coalesce(
           (select json_agg(i.data order by i.place) from extracted_issues i where i.extraction_id = e.id), '[]'
       )) as data
from extractions e where not e.is_superseded;
create view issue_details as select * from issue_lists where step >= 2;
create view corrected_texts as select * from issue_lists where step >= 3;

-- data: by the key of each issue that stays, the fields that the filter changed or added.
create table filtered_citations (
    extraction_id bigint primary key references extractions on delete cascade,
    like extracted_text,
    verdicts json compression pglz not null,  -- a sixth smaller than jsonb
    foreign key (judgment_id) references extracted_text on delete cascade
) with (toast_tuple_target = 256);
-- Scans read the narrow columns, which must not leave the row with the wide ones.
alter table filtered_citations alter data set compression pglz, alter figures set storage main,
    alter inputs set storage main, alter version set storage main, alter digest set storage main;
create index on filtered_citations (judgment_id);

create view filtered_issues as
select i.id, f.judgment_id, f.extraction_id, i.key, i.place, i.data || (f.data -> i.key) as data
from filtered_citations f join extracted_issues i using (extraction_id) where f.data ? i.key;

-- What each extraction's verdicts take from the whitelist, so that an edit redoes only those that it affects.
create table principle_claims (
    extraction_id bigint not null references filtered_citations on delete cascade,
    judgment_id bigint not null,
    claim text not null,
    bearing text not null,
    whitelist text not null
);
create index on principle_claims (extraction_id);

-- Any other extractor goes before the rules, and a later one before an earlier. An extraction is shown until the
-- one that follows it has been filtered.
create function settle_extractions(judgments bigint[]) returns void language sql as $$
    with ranked as (
        select e.id, f.extraction_id is not null as is_filtered,
               1 = row_number() over (partition by e.judgment_id order by e.extractor = 'rules', e.chosen_at desc)
                   as is_newest,
               coalesce(bool_or(e.step = 3) over later, false) as is_superseded,
               coalesce(bool_or(f.extraction_id is not null) over later, false) as is_replaced,
               1 = row_number() over (partition by e.judgment_id
                   order by f.extraction_id is null, e.step < 3, e.extractor = 'rules', e.chosen_at desc) as is_current
        from extractions e left join filtered_citations f on f.extraction_id = e.id
        where e.judgment_id = any(judgments)
        window later as (partition by e.judgment_id, e.extractor order by e.chosen_at desc
                         rows between unbounded preceding and 1 preceding)
    ), replaced as (
        delete from filtered_citations where extraction_id in (select id from ranked where is_filtered and is_replaced)
    )
    update extractions e set (is_newest, is_superseded, is_current) = (r.is_newest, r.is_superseded, r.is_current)
    from ranked r
    where r.id = e.id and (e.is_newest, e.is_superseded, e.is_current) <> (r.is_newest, r.is_superseded, r.is_current)
$$;
