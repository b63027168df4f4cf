"""A JSON file as the bytes of its records, each with its line in the file."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from trinos.errors import TrinosError
from trinos.sources.files import HEAD_BYTES, MAX_LINE_BYTES, open_bytes, open_text, read_head

Record = tuple[int, bytes]

_BOM = b"\xef\xbb\xbf"
# How many more damaged records than sound ones an array may hold. Each is slow to get past.
_MAX_DAMAGED = 1000
_OPENING = re.compile(rb'(\s|(//|```).*\n)*(window\.YTD|\{\s*["}]|\[\s*[\[\]{])')
_NEXT_ON_LINE = re.compile(r'\}, ?\{"')
_BETWEEN_RECORDS = re.compile(r"(?:[\s,;\[\]]+|window\.YTD[\w.]* *=|(?://|```).*\n)*")


def is_json(path: Path) -> bool:
    start = read_head(path)[:4096].replace(b"\0", b"").lstrip(_BOM + b"\xff\xfe")
    return bool(_OPENING.match(start) or re.search(r"\.(nd)?jsonl?(\.gz)?$", path.name, re.I))


def parse(record: bytes) -> object:
    """A record's value, or None if it has none."""
    try:
        return json.loads(record.decode())
    except (ValueError, RecursionError):
        return None


def read_records(path: Path) -> Iterator[Record]:
    """JSON lines, or else the objects of an array, of an archive's script or of indented text."""
    first_lines = read_head(path).removeprefix(_BOM).split(b"\n", 20)[:20]
    in_array = first_lines[0].lstrip().startswith((b"[", b"window."))
    by_line = not in_array and any(line.startswith(b"{") and parse(line) for line in first_lines)
    return _lines(path) if by_line else _objects(path)


def _too_long(line: int) -> TrinosError:
    return TrinosError(
        f"the record on line {line} is over {MAX_LINE_BYTES >> 20} MB long. Save one post or page a line."
    )


def _lines(path: Path) -> Iterator[Record]:
    with open_bytes(path) as file:
        for line, record in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b""), 1):
            if len(record) == MAX_LINE_BYTES:
                raise _too_long(line)
            if not record.isspace():
                yield line, record.removeprefix(_BOM)


def _objects(path: Path) -> Iterator[Record]:
    decoder = json.JSONDecoder()
    text, at, line, indent = "", 0, 1, ""
    leeway = _MAX_DAMAGED
    with open_text(path) as file:
        while True:
            between = _BETWEEN_RECORDS.match(text, at)
            gap = between[0] if between else ""
            start = at + len(gap)
            indent = gap.rpartition("\n")[2] if "\n" in gap else indent
            try:
                end = decoder.raw_decode(text, start)[1]
                leeway += 1
            except RecursionError as error:
                raise TrinosError(f"the JSON after line {line} nests too deeply to be posts.") from error
            except ValueError as error:
                # A damaged record ends where the next starts, at the same indent. Else more is to come.
                end = text.find(f"\n{indent}{{", start)
                if end < 0:
                    if len(text) - at > MAX_LINE_BYTES:
                        raise _too_long(line) from None
                    if more := file.read(max(HEAD_BYTES, len(text) - at)):
                        text, at = text[at:] + more, 0
                        continue
                    if start == len(text):
                        return
                    if _NEXT_ON_LINE.search(text, getattr(error, "pos", start)):
                        raise TrinosError(
                            f"damaged JSON after line {line} hides the records that follow."
                        ) from None
                    end = len(text)
                if (leeway := leeway - 1) < 0:
                    raise TrinosError(f"most records up to line {line} are not valid JSON.") from None
            line += gap.count("\n")
            yield line, text[start:end].encode(errors="surrogateescape")
            line += text.count("\n", start, end)
            at = end
