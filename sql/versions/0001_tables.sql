create table judgments (
    id bigint generated always as identity primary key,
    name text not null unique,
    partition text not null,
    court text,
    number integer,
    year integer,
    filed_on date,
    degree smallint,
    path text not null,     -- where its file was last seen
    wording text not null   -- a digest of its words alone, by which a copy is known
);
create index on judgments (partition);
create index on judgments (wording);
create index on judgments (year, number);

-- Every file seen, so that an unchanged one is not read again.
create table files (
    path text primary key,
    stamp text not null,
    file_hash text not null,
    partition text not null,
    judgment_id bigint references judgments on delete cascade,  -- null until a run on its partition admits it
    conflict text                                               -- the judgment whose identity it also claims
);
create index on files (judgment_id);
create index on files (path) where conflict is not null;

-- The stages share one shape:
--   inputs   the digests of the rows that this one was computed from
--   version  'free:' or 'paid:' and a digest of the code, prompts and model; or 'imported'
--   digest   of what later stages read of data
--   figures  counts that are summed by partition
-- A row that holds offsets goes when the text changes. Paid rows stay until the judgment itself does.
create table raw_pdfs (
    judgment_id bigint primary key references judgments on delete cascade,
    inputs text not null,
    version text not null,
    digest text not null,
    figures jsonb not null,
    data jsonb not null
) with (toast_tuple_target = 256);

do $$
declare
    stage text[];
begin
    foreach stage slice 1 in array array[
        ['extracted_text', 'raw_pdfs'],
        ['source_citations', 'extracted_text'],
        ['issue_lists', 'raw_pdfs'],
        ['issue_details', 'raw_pdfs'],
        ['corrected_texts', 'raw_pdfs'],
        ['filtered_citations', 'extracted_text'],
        ['search_index', 'filtered_citations'],
        ['citation_network', 'filtered_citations']
    ] loop
        execute format(
            'create table %I (like raw_pdfs including indexes, foreign key (judgment_id) references %I on delete cascade)'
            ' with (toast_tuple_target = 256)', stage[1], stage[2]);
    end loop;
end $$;

-- What each filtered judgment's verdicts take from the whitelist, so that an edit redoes only those that it affects.
create table principle_claims (
    judgment_id bigint not null references filtered_citations on delete cascade,
    claim text not null,
    bearing text not null,
    whitelist text not null
);
create index on principle_claims (judgment_id);

create table searchable_issues (
    judgment_id bigint not null references search_index on delete cascade,
    issue text not null,
    in_favour_of text not null,
    length integer not null,
    words tsvector not null,
    primary key (judgment_id, issue)
) with (toast_tuple_target = 8160);
create index on searchable_issues using gin (words);

-- The share of issues that have each word, from a sample. The row of the empty word holds the mean length.
create table word_shares (word text primary key, share real not null, issues bigint not null);

create table citation_edges (
    judgment_id bigint not null references citation_network on delete cascade,
    issue text not null,
    in_favour_of text not null,
    year integer,
    type text not null,
    source text not null,     -- the act down to its article, the decision or the principle
    label text not null,
    work text not null,       -- the act as a whole
    reference text not null,
    reason text not null,
    cited_name text           -- the name that the source has if it is a judgment of the corpus
);
create index on citation_edges (judgment_id);
create index on citation_edges (source) include (year, in_favour_of, judgment_id, issue);
create index on citation_edges (work);
create index on citation_edges (cited_name) where cited_name is not null;

create table appeals (
    judgment_id bigint not null references citation_network on delete cascade,
    reviewed_name text not null
);
create index on appeals (judgment_id);
create index on appeals (reviewed_name);

create table portal_metadata (
    name text primary key,
    subject text,
    value_eur numeric,
    outcome text,
    link text
);

create table failures (
    stage text not null,
    subject text not null,  -- a judgment's name, or the path of a file that could not be read
    judgment_id bigint references judgments on delete cascade,
    cause text not null,
    failed_at timestamptz not null default now(),
    primary key (stage, subject)
);
create index on failures (judgment_id);

-- Valid replies only, as the model gave them, under the hash of their request.
create table replies (
    request text primary key,
    model text not null,
    content text not null,
    received_at timestamptz not null default now()
);

-- Every attempt, failed ones too. While one is in flight, `backend` is set and its cost is the most that it can be.
create table requests (
    id uuid primary key,
    run text not null,
    request text not null,
    judgment_id bigint,
    stage text not null,
    model text not null,
    sent_at timestamptz not null default now(),
    backend integer,
    input_tokens integer not null default 0,
    cached_tokens integer not null default 0,
    output_tokens integer not null default 0,
    cost_usd double precision not null,
    error text
);
create index on requests (judgment_id);
create index on requests (run);
create index on requests (backend) where backend is not null;

-- One row, which runs lock to share the spending cap.
create table spending (usd double precision not null);
insert into spending values (0);

create table batch_requests (
    request text primary key,
    judgment_id bigint not null,
    stage text not null,
    model text not null,
    shape text not null,
    characters integer not null
);

-- The files that a run was asked to process, and the judgments that they turned out to be.
create table selected_paths (
    selection text not null,
    place integer not null,
    path text not null,
    selected_at timestamptz not null default now(),
    primary key (selection, place)
);
create table selected_judgments (
    selection text not null,
    judgment_id bigint not null,
    primary key (selection, judgment_id)
);

create table inbox_folders (path text primary key, signature text not null, seen_until bigint not null, checked_at bigint not null);

-- A dataset's split is settled when a judgment is first exported. The bands are how its near-duplicates find it.
create table splits (judgment_id bigint primary key references judgments on delete cascade, split text not null);
create table split_bands (band bigint primary key, split text not null);
