"""The sample sheet, written so that a spreadsheet changes nothing that matters."""

import csv
import io
import re
from collections.abc import Sequence

from xlsxwriter import Workbook

from trinos.polarity.starter_data import CLASSES

ID_COLUMN = "trinos_sample"
HEADER = (ID_COLUMN, "text", "label")


def sheet_id(post_key: int) -> str:
    """With a word in front, or Excel would round the number."""
    return f"post_{post_key}"


def parse_sheet_id(cell: str) -> int | None:
    match = re.fullmatch(r"post_(-?[0-9]{1,19})", cell.strip().lower())
    return int(match[1]) if match and -(2**63) <= int(match[1]) < 2**63 else None


def workbook_sheet(posts: Sequence[tuple[int, str]]) -> bytes:
    """Cells typed as text, and a list of labels to pick from. It opens alike in every locale."""
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet("labels")
        wrapped = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
        for column, width in enumerate((26, 100, 12)):
            sheet.set_column(column, column, width, wrapped)
        sheet.write_row(0, 0, HEADER, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for row, (post_key, text) in enumerate(posts, start=1):
            sheet.write_string(row, 0, sheet_id(post_key))
            sheet.write_string(row, 1, _as_text(text))
        choices = {"validate": "list", "source": list(CLASSES), "show_error": False}
        sheet.data_validation(1, 2, len(posts), 2, choices)
    return output.getvalue()


def csv_sheet(posts: Sequence[tuple[int, str]]) -> bytes:
    """UTF-8 with the mark that makes Excel read its accents."""
    output = io.StringIO()
    csv.writer(output).writerows([HEADER, *((sheet_id(key), _as_text(text), "") for key, text in posts)])
    return output.getvalue().encode("utf-8-sig")


def _as_text(text: str) -> str:
    """One line with no formula, even where a locale splits at semicolons. Only the id is read back."""
    return re.sub(r"""(^|;)(?=[\s"]*[-=+@])|^(?=<r>)""", r"\1'", " ".join(text.split()))
