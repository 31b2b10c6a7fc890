-- What the metadata says of a file whose judgment does not name its own court, number or year.
create table given_identities (
    file text primary key,  -- the end of its path, in lower case
    court text,
    number integer,
    year integer,
    filed_on date
);
