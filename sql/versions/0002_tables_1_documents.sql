-- The versions of a judgment's text. A corrected copy adds one; a better reader rewrites one in place.
create table documents (
    id bigint generated always as identity primary key,
    judgment_id bigint not null references judgments on delete cascade,
    is_current boolean not null,
    path text not null,         -- where its file was last seen
    file_hash text not null,
    wording text not null,      -- a digest of its words alone, by which a copy is known
    is_pdf boolean not null,
    scanned_pages integer not null,
    reader text not null,       -- the version of the code that read the file
    identifier text not null,   -- and of the code that told which judgment it is
    run text,                   -- that took it in
    added_at timestamptz not null default now(),
    digest text not null,       -- of the text and its pages
    page_starts integer[] not null,
    text text compression pglz not null  -- a sixth smaller than lz4
) with (toast_tuple_target = 512);
create index on documents (judgment_id);
create index on documents (wording);
create index on documents (file_hash);

create view raw_pdfs as
select judgment_id, id as document_id, reader as version, digest,
       jsonb_build_object('pages', cardinality(page_starts), 'scanned_pages', scanned_pages) as figures,
       json_build_object('text', text, 'page_starts', page_starts) as data
from documents where is_current;

-- What keeps a removed judgment out of later runs: its name, and digests of its texts and files.
create table removed_judgments (
    name text primary key,
    digests text[] not null,
    removed_at timestamptz not null default now()
);
create index on removed_judgments using gin (digests);

alter table files
    add column document_id bigint references documents on delete cascade,
    add column removed text references removed_judgments on delete cascade;  -- the judgment that it would bring back
create index on files (document_id);
create index on files (removed) where removed is not null;

alter table failures add column run text;

-- The tables of free stages share one shape:
--   inputs   the digests of the rows that this one was computed from
--   version  a digest of the code that computed it
--   digest   of data, which is what later stages read
--   figures  counts that are summed by partition
-- Rows that hold offsets hang on this one, and go with it when the text changes.
create table extracted_text (
    judgment_id bigint primary key references judgments on delete cascade,
    inputs text not null,
    version text not null,
    digest text not null,
    figures jsonb not null,
    data jsonb not null         -- {"sections": {"facts", "reasons", "ruling"}, "outcome"}
);

create table source_citations (
    like extracted_text including indexes,  -- data: [{"source": {"type", ...}, "provision": [{"level", "value"}], ...}]
    dossier text,  -- a digest of what a model would be shown; null if no model had been shown it yet
    foreign key (judgment_id) references extracted_text on delete cascade
) with (toast_tuple_target = 256);
alter table source_citations alter data set compression pglz, alter figures set storage main,
    alter inputs set storage main, alter version set storage main, alter digest set storage main;
