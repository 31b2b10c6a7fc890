-- Work that was asked for and that a fault held up: one row for each set of terms. Its judgments are its selection's.
create table held_work (
    selection text primary key,
    stages text[] not null,
    refresh boolean not null,
    model text,                 -- if set, no other model may do it; 'rules' for none
    cap_usd double precision,   -- if set, no higher cap may pay for it
    cause text,                 -- null once nothing is held
    attempts integer not null,
    held_at timestamptz not null,
    due_at timestamptz          -- of the next attempt; null until the settings change
);
create index on selected_judgments (judgment_id);
