"""Any number of distinct posts, with a vocabulary that keeps growing, made from the benchmark corpus.

A post joins the first half of a real one to the second half of another within 500 lines, which is usually
on the same subject. One in two also gets a made-up word of Zipf-distributed rank, so that the number of
such words grows as about the number of posts to the power 0.6, and each ends with a link of its own. There is
an author for every five posts, a few of them prolific, each with a real profile location. Dates cover a year.
"""

from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

_BATCH = 250_000
_WORKBOOK_ROWS = 100_000
_LETTERS = str.maketrans("0123456789", "aeiolmnrst")


def read_texts(data: Path) -> list[str]:
    return (data / "colombia_text.txt").read_text(encoding="utf-8").splitlines()


def read_posts(path: Path) -> pa.Table:
    return csv.read_csv(path, parse_options=csv.ParseOptions(newlines_in_values=True))


def write_posts(data: Path, path: Path, posts: int, first: int = 0) -> Path:
    """A CSV of the posts numbered from `first`."""
    random = np.random.default_rng(first)
    words = [text.split() for text in read_texts(data)]
    heads = pa.array([" ".join(post[: len(post) // 2]) for post in words])
    tails = pa.array([" ".join(post[len(post) // 2 :]) for post in words])
    profiles = read_posts(data / "profile_locations.csv")
    homes = np.random.default_rng(0).permutation(np.repeat(np.arange(len(profiles)), profiles["count"]))

    with path.open("wb") as file:
        for start in range(first, first + posts, _BATCH):
            numbers = np.arange(start, min(start + _BATCH, first + posts))
            size = len(numbers)
            head = random.integers(len(words), size=size)
            tail = (head + random.integers(1, 500, size)) % len(words)
            ranks = np.minimum(1000 * random.random(size) ** -1.5, 1e15).astype(np.int64)
            made_up = [f"z{rank}".translate(_LETTERS) if n % 2 else "" for n, rank in enumerate(ranks)]
            parts = (
                heads.take(head),
                tails.take(tail),
                pa.array(made_up),
                pa.array(np.char.add("https://t.co/", numbers.astype(str))),
            )
            authors = ((first + posts) / 5 * random.random(size) ** 2).astype(np.int64)
            moments = np.datetime64("2021-01-01T05:00:00") + random.integers(365 * 86400, size=size)
            batch = {
                "id": numbers + 1,
                "created_at": pa.array(moments, pa.timestamp("s", "UTC")),
                "author": np.char.add("u", authors.astype(str)),
                "text": pc.binary_join_element_wise(*parts, " "),
                "user_location": profiles["user_location"].take(homes[authors % len(homes)]),
            }
            csv.write_csv(pa.table(batch), file, csv.WriteOptions(include_header=start == first))
    return path


def write_formats(path: Path) -> dict[str, Path]:
    """A file from `write_posts` as each reader takes it. The workbook gets only its first rows."""
    posts = read_posts(path)
    files = {"CSV": path} | {kind: path.with_suffix(f".{kind}") for kind in ("csv.gz", "parquet", "jsonl")}
    with duckdb.connect() as db:
        db.register("posts", posts)
        for kind in ("csv.gz", "parquet", "jsonl"):
            db.execute("copy posts to ? " + ("(format json)" if kind == "jsonl" else ""), [str(files[kind])])
    rows = posts[:_WORKBOOK_ROWS].to_pandas().astype({"created_at": str})
    files[f"xlsx, {len(rows):,}"] = workbook = path.with_suffix(".xlsx")
    options = {"options": {"strings_to_urls": False, "strings_to_formulas": False}}
    rows.to_excel(workbook, index=False, engine="xlsxwriter", engine_kwargs=options)
    return files
