-- A request is booked at an estimate when it is sent, and at its cost when it is answered. So one that is cut off, in
-- whatever way, stays at the estimate. While it is in flight, `holder` is the key of a lock that its process holds.
alter table requests
    add column holder bigint,
    add column reserved_usd double precision,  -- what it may cost beyond the estimate
    add column is_estimate boolean not null default false;
update requests set is_estimate = true where backend is not null or error = 'interrupted';
alter table requests drop column backend;
create index on requests (holder) where holder is not null;

-- The most that the requests that are out in batch files can cost.
alter table spending add column out_usd double precision not null default 0;

-- A request is `out` until its result is imported, and then `answered` until its reply has been made into issues.
alter table batch_requests
    add column state text not null default 'out',
    add column exported_at timestamptz not null default now(),
    add column most_usd double precision not null default 0;
create index on batch_requests (judgment_id) where state <> 'closed';

-- A batch takes a day. The rest of the week is for uploading it, and for fetching its results.
create view requests_out as
select * from batch_requests where state = 'out' and exported_at > now() - interval '7 days';
