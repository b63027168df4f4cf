-- One row for each of the 50 largest groups, by file and reason, of rows that could not be posts.
select file, reason, count(*) as rows, min(line, 5) as lines
from quarantine
group by file, reason
order by rows desc, file, reason
limit 50
