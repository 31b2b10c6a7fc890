-- What a judgment did to each decision that it reviews, which is of a lower degree and need not be in the corpus.
alter table appeals
    add column result text,  -- upheld, quashed, ended or referred; null if the ruling does not tell
    add column in_part boolean not null default false;

-- What became of a judgment. One with no review in this corpus has no row, which does not make it final.
-- The triggers below keep it. A foreign key would make them wait for row locks while they hold their own.
create table fates (
    judgment_id bigint primary key,
    fate text not null,              -- the result of its review; `reopened` if that was quashed; `reviewed` if unknown
    is_overturned boolean not null,  -- quashed or reopened, even in part: it stays out of counts of who wins
    reviewed_by text not null,
    result text,
    in_part boolean not null,
    then_by text,                    -- the ruling that reviewed its review
    then_result text,
    then_in_part boolean not null
);
create index on fates (judgment_id) where is_overturned;

-- Of several reviews, as after a remand, the last that decided something.
create function last_review(reviewed text) returns table (name text, result text, in_part boolean)
language sql stable as $$
    select j.name, a.result, a.in_part from appeals a join judgments j on j.id = a.judgment_id
    where a.reviewed_name = reviewed
    order by coalesce(a.result, 'referred') = 'referred', j.year desc nulls last, j.filed_on desc nulls last,
             j.number desc nulls last, j.name
    limit 1
$$;

-- Settles a judgment's fate, and then those of the decisions that it reviews.
create function settle_fate(reviewed text) returns void language plpgsql as $$
declare
    own bigint := (select id from judgments where name = reviewed);
begin
    if own is null then
        return;
    end if;
    delete from fates where judgment_id = own;
    insert into fates
    select own, fate, fate in ('quashed', 'reopened'), review.*, later.name, later.result, later.in_part is true
    from last_review(reviewed) review left join last_review(review.name) later on true,
    lateral (select case when later.result = 'quashed' then 'reopened' else coalesce(review.result, 'reviewed') end)
        chain(fate);
    perform settle_fate(reviewed_name) from appeals where judgment_id = own;
end $$;

-- It runs at commit, and in one transaction at a time, so that judgments that are written at once see each other.
-- Its plans are kept, and one that was made while the tables were empty would scan them for every row.
create function follow_fates() returns trigger language plpgsql set enable_seqscan = off set jit = off as $$
begin
    perform pg_advisory_xact_lock(7246016);
    if tg_table_name = 'appeals' then
        perform settle_fate(coalesce(new.reviewed_name, old.reviewed_name));
    elsif tg_op = 'DELETE' then
        delete from fates where judgment_id = old.id;
    elsif tg_op = 'UPDATE' or exists (select from appeals where reviewed_name = new.name) then
        perform settle_fate(new.name);
    end if;
    return null;
end $$;
create constraint trigger follow_fates after insert or delete on appeals
    initially deferred for each row execute function follow_fates();
create constraint trigger follow_fates after insert or update of name or delete on judgments
    initially deferred for each row execute function follow_fates();
