-- Blocks an account, or a handle. If no account of that handle was ever known, the first to show it is meant.
insert into blocks (kind, mark)
select kind, mark
from (
    values
        ('account', mark('account', $account::varchar)),
        ('handle', mark('handle', $handle::varchar)),
        ('holder', mark('handle', if($shared, null, $handle::varchar)))
) as wanted (kind, mark)
anti join blocks using (mark)
where mark is not null
