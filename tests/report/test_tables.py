import csv
import io
import re

import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis import given, settings
from hypothesis import strategies as st

from trinos.public import write_tables


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.text("=+-@;,\"' \t\r\nañ1", max_size=8), min_size=1, max_size=5))
def test_no_cell_starts_a_formula_at_either_separator(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("tables")
    write_tables({"t": pa.table({"first": texts, "second": texts})}, folder)
    written = (folder / "t.csv").read_bytes().decode("utf-8-sig")
    for separator in ",;":
        rows = list(csv.reader(io.StringIO(written, newline=""), delimiter=separator))
        assert [cell for row in rows for cell in row if re.match(r"\s*[-=+@]", cell)] == []
    assert pq.read_table(folder / "t.parquet")["first"].to_pylist() == texts
