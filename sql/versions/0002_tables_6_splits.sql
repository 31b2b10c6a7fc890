-- Splits stay. Their bands are made again, from the texts, before the next new judgment is placed.
alter table splits add column banded_by text;  -- a digest of the method that made the judgment's bands
delete from split_bands;
