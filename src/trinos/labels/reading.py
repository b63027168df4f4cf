"""Reading labels from TASS XML and TSV, from any table, and from a filled sample sheet."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from trinos.errors import TrinosError
from trinos.labels.codes import SKIP, decide_meanings, is_label, plain_code
from trinos.labels.sheet import ID_COLUMN, parse_sheet_id
from trinos.sources.fields import PLACEHOLDERS, match_columns, plain_name
from trinos.sources.files import READ_ERRORS, is_garbled, open_text
from trinos.sources.tables import Row, open_tables

# Three times the largest TASS corpus.
MAX_ROWS = 200_000
_MAX_XML_CHARACTERS = 200 << 20
_LABEL_NAMES = (
    *("label", "etiqueta", "labels", "etiquetas", "gold", "sentiment", "sentimiento", "sentimentlabel"),
    *("polarity", "polaridad", "class", "clase", "clasificacion", "target", "tono"),
)
_FOOTER = re.compile(r"(sub|gran|grand)?total(es|general)?|suma?|promedio|average|recuento|count")
_TASS_LINE = re.compile(r"\d+\t[^\t\n]*\t(N\+?|P\+?|NEU|NONE) *\n")


@dataclass
class LabelFile:
    """A file's labels. Each is of a text or, on a sample sheet, of a post; the other is None."""

    path: Path
    texts: list[str | None] = field(default_factory=list)
    post_keys: list[int | None] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    unlabelled: int = 0
    unreadable_lines: list[int] = field(default_factory=list)


def read_labels(path: Path, columns: Mapping[str, str], codes: Mapping[str, str]) -> LabelFile:
    """`columns` names the text or label column, and `codes` comes from `parse_codes`."""
    try:
        rows, is_sheet = _read_rows(path, columns)
        return _interpret(path, rows, codes, is_sheet)
    except READ_ERRORS as error:
        raise TrinosError(f"{path}: cannot be read ({getattr(error, 'strerror', None) or error}).") from error
    except TrinosError as error:
        raise TrinosError(f"{path}: {error}") from error


def _interpret(path: Path, rows: list[Row], codes: Mapping[str, str], is_sheet: bool) -> LabelFile:
    first_lines: dict[str, int] = {}
    for line, cells, _ in rows:
        if cells:
            first_lines.setdefault(plain_code(cells[1]), line)
    meanings = decide_meanings(first_lines, codes)

    found = LabelFile(path)
    posts: dict[int, str] = {}
    for line, cells, problem in rows:
        subject, label = (cells[0].strip(), meanings[plain_code(cells[1])]) if cells else ("", None)
        post_key = parse_sheet_id(subject) if is_sheet else None
        if label == SKIP:
            found.unlabelled += 1
        elif not label or problem or not _is_text(subject) or (is_sheet and post_key is None):
            found.unreadable_lines.append(line)
        elif post_key is not None and posts.setdefault(post_key, label) != label:
            raise TrinosError(f"line {line} gives {subject} a second, different label. Keep one of them.")
        else:
            found.texts.append(None if is_sheet else subject)
            found.post_keys.append(post_key)
            found.labels.append(label)
    if not found.labels:
        raise TrinosError(
            f"no labels (rows without one: {found.unlabelled}; unreadable or without text: "
            f"{len(found.unreadable_lines)}). Write negative, neutral or positive beside each text."
        )
    return found


def _is_text(cell: str) -> bool:
    return bool(cell) and cell not in PLACEHOLDERS and not is_garbled(cell)


def _is_footer(cells: list[str]) -> bool:
    """A spreadsheet's sum under its rows, such as "Total,1"."""
    return bool(cells and _FOOTER.fullmatch(plain_name(cells[0])) and not _has_words(cells[1]))


def _read_rows(path: Path, columns: Mapping[str, str]) -> tuple[list[Row], bool]:
    """Rows of two cells, what is labelled and its label, and whether the first are a sheet's ids."""
    with open_text(path) as file:
        head = file.read(4096)
    if head.lstrip().startswith("<") and "<tweet" in head:
        with open_text(path) as file:
            return _limited(_xml_rows(file.read(_MAX_XML_CHARACTERS))), False
    if _TASS_LINE.match(head):
        # It has no quoting, so a post's own quotation marks must not reach a CSV parser.
        with open_text(path) as file:
            return _limited(_tsv_row(line, text) for line, text in enumerate(file, 1) if text.strip()), False

    with open_tables(path, lambda cells: _header_score(cells, columns)) as tables:
        header = tables[0].header
        rows = _limited(row for table in tables if table.header == header for row in table.rows)
    if places := _named_columns(header, columns):
        rows = [row for row in rows if row[1] != header]
    elif _header_score(header, columns) == 1:
        rows.insert(0, (rows[0][0] - 1 if rows else 1, header, None))  # There is no header.
        places = _evident_columns([cells for _, cells, _ in rows if cells])
    if not places:
        shown = ", ".join(repr(name[:30]) for name in header[:12])
        raise TrinosError(
            f"no text and label columns among ({shown}). "
            "Name them with --column text=NAME --column label=NAME."
        )
    picked = [(line, [cells[at] for at in places if cells], problem) for line, cells, problem in rows]
    while picked and _is_footer(picked[-1][1]):
        picked.pop()
    return picked, plain_name(header[places[0]]) == plain_name(ID_COLUMN)


def _limited(rows: Iterable[Row]) -> list[Row]:
    taken = list(islice(rows, MAX_ROWS + 1))
    if len(taken) > MAX_ROWS:
        raise TrinosError(f"it has over {MAX_ROWS:,} rows. Add a random part of it.")
    return taken


def _tsv_row(line: int, text: str) -> Row:
    cells = text.rstrip("\n").split("\t")
    return (
        (line, [" ".join(cells[1:-1]), cells[-1]], None) if len(cells) > 2 else (line, [], "too few fields")
    )


def _xml_rows(document: str) -> Iterator[Row]:
    """By its tags alone: TASS distributes files that no XML parser accepts."""
    if len(document) == _MAX_XML_CHARACTERS:
        raise TrinosError(f"it is over {_MAX_XML_CHARACTERS >> 20} MB. Add a random part of it.")
    before, *tweets = re.split(r"<tweet(?=[\s>])", document)
    line = 1 + before.count("\n")
    for tweet in tweets:
        content, _, rest = tweet.partition("<content>")[2].partition("</content>")
        text = content.strip().removeprefix("<![CDATA[").removesuffix("]]>")
        text = re.sub(r"(&#\d{20})\d+", r"\1", text)  # Python refuses to read a very long number.
        # The first polarity is the post's; any others are of entities in it.
        label = rest.partition("<polarity>")[2].partition("<value>")[2].partition("</value>")[0]
        yield (line, [html.unescape(text), label], None) if "</tweet>" in rest else (line, [], "cut short")
        line += tweet.count("\n")


def _header_score(cells: Sequence[str], columns: Mapping[str, str]) -> float:
    """2 for a header, 1 for what could be the first row of a table without one."""
    if _named_columns(cells, columns):
        return 2
    others = [cell for cell in cells if not is_label(cell)]
    # Split at its decimal comma, "malo;-1,0" would pass too.
    wrongly_split = any(is_label(part) for cell in others for part in re.split("[;\t]", cell))
    is_data = len(others) < len(cells) and any(map(_has_words, others)) and not wrongly_split
    return 1 if is_data and not columns else min(len(cells), 50) / 100


def _has_words(cell: str) -> bool:
    """Letters or emoji."""
    return any(unicodedata.category(character) in ("Ll", "Lu", "Lo", "So") for character in cell)


def _named_columns(header: Sequence[str], columns: Mapping[str, str]) -> tuple[int, int] | None:
    names = list(map(plain_name, header))
    wanted = [plain_name(columns["label"])] if "label" in columns else _LABEL_NAMES
    labels = [names.index(name) for name in wanted if name in names]
    if not labels:
        return None
    if plain_name(ID_COLUMN) in names:
        return names.index(plain_name(ID_COLUMN)), labels[0]
    texts = match_columns(header, {"text": columns["text"]} if "text" in columns else {})["text"]
    return (texts[0], labels[0]) if texts else None


def _evident_columns(rows: list[list[str]]) -> tuple[int, int] | None:
    """The wordiest column, and the only one that holds mostly labels."""
    columns = list(zip(*rows, strict=True))
    labels = [at for at, cells in enumerate(columns) if 2 * sum(map(is_label, cells)) > sum(map(bool, cells))]
    words = [
        0 if at in labels else sum(len(cell.split()) for cell in cells if _has_words(cell))
        for at, cells in enumerate(columns)
    ]
    return (words.index(max(words)), labels[0]) if len(labels) == 1 else None
