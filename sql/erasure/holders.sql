-- One row per account that has held a handle, described so that somebody can choose.
select format('{} ({:,} posts{})', account, count(post_key), coalesce(format(', {} to {}', min(created_at)::date, max(created_at)::date), ''))
from (select distinct account from people where handle = ? and account <> 'forgotten')
left join posts on author_id_hash = account
group by account
order by min(created_at), account
