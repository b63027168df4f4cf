"""Delimited text and workbooks as rows of text, each with its line in the file."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from python_calamine import CalamineError, CalamineWorkbook

from trinos.errors import TrinosError
from trinos.sources.files import MAX_LINE_BYTES, is_garbled, open_bytes, open_text, read_head

TITLE_ROWS = 30
# No post has this many lines, and an open quote would otherwise read to the end.
_MAX_ROW_LINES = 2000
_DATE_OR_ID = re.compile(r'"?(\d{1,4}[-/]\d\d?[-/]\d{1,4}\b.{0,32}|\w{3} \w{3} \d\d [\d:+ ]+|x?\d{9,})"?')

Sheet = Sequence[Sequence[object]]
HeaderScore = Callable[[Sequence[str]], float]
# The line where a row starts, its cells, and why it could not be read (then it has no cells).
Row = tuple[int, list[str], str | None]


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: Iterator[Row]  # Blank rows are left out. The others have a cell for each name in the header.


@contextmanager
def open_tables(path: Path, score: HeaderScore) -> Iterator[list[Table]]:
    """A text file's table, or one for each sheet of a workbook, best first.

    The header is the row near the top that scores highest, with whichever separator.
    """
    if read_head(path).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        tables = [_sheet_table(sheet, score) for sheet in _read_sheets(path) or [[]]]
        yield sorted(tables, key=lambda table: score(table.header), reverse=True)
    else:
        with open_text(path) as file:
            yield [_delimited(file, score)]


def _header(cells: Sequence[str]) -> list[str]:
    names = [cell.strip() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _read_sheets(path: Path) -> list[Sheet]:
    try:
        with open_bytes(path) as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
            return [sheet.to_python(skip_empty_area=False) for sheet in sheets]
    except CalamineError as error:
        raise TrinosError(f"not a workbook that can be read ({error}). Unpack it if it is a zip.") from error


def _sheet_table(sheet: Sheet, score: HeaderScore) -> Table:
    candidates = [
        (_header(list(map(_cell_text, cells))), at) for at, cells in enumerate(sheet[:TITLE_ROWS], 1)
    ]
    header, start = max(candidates, key=lambda found: score(found[0]), default=([], 0))
    # One stray cell far below brings a million empty rows.
    filled = (
        (at, cells) for at, cells in enumerate(sheet[start:], start + 1) if cells.count("") < len(cells)
    )
    rows = ((line, list(map(_cell_text, cells[: len(header)]))) for line, cells in filled)
    return Table(header, ((line, cells, None) for line, cells in rows if "".join(cells).strip()))


def _cell_text(value: object) -> str:
    # A number of 16 digits or more has lost some: its exponent says so.
    if isinstance(value, float) and value.is_integer():
        return f"{value:.0f}" if abs(value) < 1e15 else f"{value:.14e}"
    return str(value).replace("\r\n", "\n")


def _delimited(file: TextIO, score: HeaderScore) -> Table:
    csv.field_size_limit(MAX_LINE_BYTES)
    lines = iter(partial(_read_line, file), "")
    head = list(islice(lines, TITLE_ROWS))
    candidates = [
        (
            _header(next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))),
            separator,
            at,
        )
        for at, line in enumerate(head, 1)
        for separator in ",;\t|"
    ]
    header, separator, start = max(candidates, key=lambda found: score(found[0]), default=([], ",", 0))
    return Table(header, _rows(chain(head[start:], lines), start + 1, separator, len(header)))


def _read_line(file: TextIO) -> str:
    line = file.readline(MAX_LINE_BYTES)
    if len(line) == MAX_LINE_BYTES:
        raise TrinosError(f"a line is over {MAX_LINE_BYTES >> 20} MB long, so this is not a table of posts.")
    return line


def _rows(lines: Iterator[str], line: int, separator: str, width: int) -> Iterator[Row]:
    """A row that cannot be read costs its first line alone: reading starts again on the next."""
    taken: list[str] = []
    returned: deque[str] = deque()

    def feed() -> Iterator[str]:
        while text := returned.popleft() if returned else next(lines, ""):
            taken.append(text)
            if len(taken) > _MAX_ROW_LINES:
                return
            yield text

    def fits(cells: list[str]) -> bool:
        return len(cells) == width or (len(cells) > width and not "".join(cells[width:]).strip())

    start_reader = partial(csv.reader, delimiter=separator, skipinitialspace=True, strict=True)
    reader, read_again = start_reader(feed()), 0
    while True:
        taken.clear()
        try:
            cells = next(reader)
            broken = len(taken) > 1 and (not fits(cells) or _swallows_rows(taken, separator, width))
        except StopIteration:
            return
        except csv.Error:
            broken = True
        problem = None
        if broken:
            if (read_again := read_again + len(taken) - 1) > 20 * (line + _MAX_ROW_LINES):
                raise TrinosError(f"row after row leaves a quote open, up to line {line}. Export it again.")
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = start_reader(feed())
            # Tools that never quote leave a post's own quotation marks as they are.
            cells = taken[0].rstrip("\n").split(separator)
            if not fits(cells) or (separator != "\t" and taken[0].count('"') % 2):
                problem = "broken quote"
        elif not fits(cells):
            problem = "wrong number of fields"
        text = "".join(cells)
        if text and not text.isspace():
            problem = problem or ("not valid text" if is_garbled(text) else None)
            yield line, [] if problem else cells[:width], problem
        line += len(taken)


def _swallows_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether stray quotes joined whole rows: the first line and another have a date or id in one place."""

    def marks(line: str) -> set[int]:
        cells = line.rstrip("\n").split(separator)
        if len(cells) < width:
            return set()
        found = [at for at, cell in enumerate(cells) if _DATE_OR_ID.fullmatch(cell)]
        return {*found, *(at - len(cells) for at in found)}

    first = marks(lines[0])
    return bool(first) and any(first & marks(line) for line in lines[1:])
