-- Files that the user has taken for judgments, although they do not look like one.
create table accepted_files (
    file_hash text primary key,
    accepted_at timestamptz not null default now()
);

-- Stored texts that today's reader would not let in. They keep all that was made from them, and are sent nowhere.
create table refused_documents (
    document_id bigint primary key references documents on delete cascade,
    cause text not null
);
