-- Valid replies, as the model gave them, with all that it takes to read them. Judgments that make the same request
-- each have a copy.
create table replies (
    request text not null,      -- a digest of the request, whatever the spelling of its menu
    judgment_id bigint not null references judgments on delete cascade,
    document_id bigint not null,
    model text not null,
    turn text,                  -- what was asked, whatever the prompts' words: see extraction/questions.py
    prompts text not null,      -- their digest
    received_at timestamptz not null default now(),
    menu jsonb compression pglz not null,  -- [{"type", "ref"}]: what the reply's numbers stand for, from 1
    content text compression pglz not null,
    primary key (request, judgment_id)
) with (toast_tuple_target = 512);
create index on replies (judgment_id);

-- The requests that went out in batch files.
create table batch_requests (
    request text not null,
    judgment_id bigint not null references judgments on delete cascade,
    document_id bigint not null,
    stage text not null,
    model text not null,
    turn text,
    prompts text not null,
    menu jsonb not null,
    shape text not null,
    characters integer not null,
    primary key (request, judgment_id)
);
create index on batch_requests (judgment_id);
