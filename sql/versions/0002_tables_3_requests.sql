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

-- Books the attempts that the budget allows, and says of each: granted, answered, removed, wait or refused. It is a
-- function so that no run holds the lock on `spending` over several round trips.
create function reserve_requests(
    attempts jsonb, own_run text, own_holder bigint, budget float, probe_lock bigint, interrupted text
) returns text[] language plpgsql as $$
declare
    available float;
    is_busy boolean;
    estimates float := 0;
    grants text[] := '{}';
    a record;
begin
    perform set_config('synchronous_commit', 'off', true);
    select budget - usd - out_usd into available from spending for update;
    -- A lock that can be had has no holder left: those requests were cut off, and stay at their estimate.
    update requests set (holder, reserved_usd, error) = (null, null, interrupted)
    where holder = any(array(
        select holder from (select distinct holder from requests where holder <> own_holder offset 0) h
        where pg_try_advisory_xact_lock_shared(holder)));
    select available - coalesce(sum(reserved_usd), 0), count(*) > 0 into available, is_busy
    from requests where holder is not null;
    for a in
        -- Serial cases in another process may have made the same request.
        select r.*, exists (select from judgments where id = r.judgment_id offset 0) as is_stored,
               exists (select from replies where request = r.request offset 0) as is_answered,
               r.request = any(array(select request from requests where holder is not null)) as is_asked
        from jsonb_to_recordset(attempts) r(id uuid, request text, judgment_id bigint, stage text, model text,
            input_tokens int, output_tokens int, cost_usd float, most_usd float, is_probe boolean)
    loop
        grants := grants || case
            when not a.is_stored then 'removed'
            when a.is_answered then 'answered'
            when a.is_asked then 'wait'
            when a.most_usd > 0 and a.most_usd > available then 'refused'
            when not a.is_probe then 'granted'
            when pg_try_advisory_lock(probe_lock) then 'granted'
            else 'wait' end;
        continue when grants[cardinality(grants)] <> 'granted';
        insert into requests (id, run, request, judgment_id, stage, model, holder, input_tokens, output_tokens,
            cost_usd, reserved_usd, is_estimate)
        values (a.id, own_run, a.request, a.judgment_id, a.stage, a.model, own_holder, a.input_tokens,
            a.output_tokens, a.cost_usd, a.most_usd - a.cost_usd, true);
        select available - a.most_usd, estimates + a.cost_usd, true into available, estimates, is_busy;
    end loop;
    update spending set usd = usd + estimates;
    -- A request in flight mostly costs less than was set aside for it, so the cap may not be reached yet.
    return case when is_busy then array_replace(grants, 'refused', 'wait') else grants end;
end $$;
