"""A small sound file of invented posts or labels in each format."""

import csv
import gzip
import io
import json
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
from xlsxwriter import Workbook

HEADER = ["id", "created_at", "text", "user", "lat", "lon", "label"]
ROWS = [
    [
        f"14000000000000123{day}",
        datetime(2021, 6, day, 8),
        f'día {day}, "inventado"\ny ñ',
        "a",
        3.4,
        -76.5,
        label,
    ]
    for day, label in ((13, "positive"), (14, "negative"), (15, "neutral"))
]
V1 = [
    {
        "id_str": row[0],
        "created_at": f"{row[1]:%a %b %d %H:%M:%S +0000 %Y}",
        "text": row[2],
        "user": {"id_str": "7", "screen_name": "a", "location": "Cali"},
        "place": {"full_name": "Cali", "bounding_box": {"coordinates": [[[-77, 3], [-76, 4]]]}},
    }
    for row in ROWS
]
V2 = [
    {
        "data": {"id": row[0], "created_at": f"{row[1]}Z", "text": row[2], "author_id": "7"}
        | {"edit_history_tweet_ids": ["5", row[0]], "geo": {"place_id": "p"}},
        "includes": {"places": [{"id": "p", "full_name": "Cali", "geo": {"bbox": [-77, 3, -76, 4]}}]},
    }
    for row in ROWS
]


def delimited(separator=","):
    csv.writer(output := io.StringIO(), delimiter=separator).writerows([HEADER, *ROWS])
    return output.getvalue()


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def workbook(stray=None):
    """`stray` names one more cell to fill."""
    with Workbook(output := io.BytesIO(), {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([HEADER, *ROWS]):
            sheet.write_row(at, 0, row)
        if stray:
            sheet.write(stray, "x")
    return output.getvalue()


def parquet():
    table = pa.Table.from_pylist([dict(zip(HEADER, row, strict=True)) for row in ROWS])
    pq.write_table(table, output := io.BytesIO(), compression="none", store_schema=False)
    return output.getvalue()


POSTS = {
    "posts.csv": delimited().encode(),
    "posts.tsv": delimited("\t").encode("utf-16"),
    "posts.csv.gz": gzip.compress(delimited(";").encode("cp1252"), mtime=0),
    "posts.xlsx": workbook(),
    "posts.parquet": parquet(),
    "v1.jsonl": lines(V1),
    "v1.json": json.dumps(V1, indent=1).encode(),
    "v2.jsonl": lines(V2),
    "page.json": lines([{"data": [message["data"] for message in V2], "includes": V2[0]["includes"]}]),
    "tweets.js": b"window.YTD.tweets.part0 = " + json.dumps([{"tweet": post} for post in V1]).encode(),
}
_TWEET = "<tweet><content>hola &amp; {}</content><polarity><value>{}</value></polarity></tweet>\n"
LABELS = {name: POSTS[name] for name in ("posts.csv", "posts.tsv", "posts.csv.gz", "posts.xlsx")} | {
    "tass.xml": f"<tweets>{_TWEET.format('uno', 'P')}{_TWEET.format('dos', 'NEU')}</tweets>".encode(),
    "tass.tsv": b"1\thola\tP\n2\tadios\tN\n3\tya\tNEU\n",
    "bare.csv": b"muy bien;1\nmuy mal;-1\nnada;0\n",
    "sheet.csv": b"trinos_sample,text,label\npost_5,hola,positive\npost_-7,adios,negative\n",
}
