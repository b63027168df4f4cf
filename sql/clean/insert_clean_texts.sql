-- Adds one batch to clean_texts.
insert into clean_texts by name
select * exclude (wording), hash(wording) as wording_key
from cleaned
