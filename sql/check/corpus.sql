-- One row: the corpus as a whole.
with cleaned as (
    select
        count(*) as stored,
        count(*) - count(distinct post_key) as repeated_ids,
        count(*) filter (status = 'analysed') as analysed,
        avg((city <> 'Other')::integer) filter (status = 'analysed') as share_located,
        avg(words) filter (status = 'analysed') as mean_words
    from clean_posts
    left join clean_texts using (post_key)
)

select
    analysed,
    repeated_ids,
    read - quarantined - repeated - removed - hidden - stored as rows_unaccounted,
    quarantined / greatest(read, 1) as share_quarantined,
    coalesce(share_located, 0) as share_located,
    coalesce(mean_words, 0) as mean_words
from cleaned, import_totals, hidden_total
