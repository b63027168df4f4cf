"""Finding files, and opening them whether plain or gzipped."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import charset_normalizer
import xxhash

# Ten times the largest page that X returns.
MAX_LINE_BYTES = 32 << 20
HEAD_BYTES = 1 << 20
READ_ERRORS = (OSError, EOFError, UnicodeError, zlib.error)

_DATA_NAME = re.compile(
    r"(?![.~]).*\.(csv|tsv|tab|txt|json|jsonl|ndjson|xlsx|xlsm|xls|ods|parquet|gz)|tweets?(-part\d+)?\.js",
    re.I,
)


def list_files(folder: Path) -> Iterator[Path]:
    """The files under a folder that may hold posts, by their names. Hidden ones are left out."""
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if _DATA_NAME.fullmatch(path.name) and not hidden and path.is_file():
            yield path


def digest_file(path: Path, size: int) -> str:
    """A digest of the first `size` bytes."""
    return digest_starts(path, [size])[size]


def digest_starts(path: Path, sizes: Iterable[int]) -> dict[int, str]:
    """The same for several sizes, in one pass."""
    digest, digests = xxhash.xxh3_128(), {}
    with path.open("rb", buffering=0) as file:
        for size in sorted(sizes):
            while block := file.read(min(size - file.tell(), 1 << 18)):
                digest.update(block)
            digests[size] = digest.hexdigest()
    return digests


def is_mid_line(path: Path, size: int) -> bool:
    """Whether the first `size` bytes end inside a line."""
    with path.open("rb", buffering=0) as file:
        file.seek(size - 1)
        return file.read(1) != b"\n"


def open_bytes(path: Path) -> BinaryIO:
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return cast(BinaryIO, io.BufferedReader(gzip.GzipFile(path) if zipped else io.FileIO(path), 1 << 18))


def read_head(path: Path) -> bytes:
    with open_bytes(path) as file:
        return file.read(HEAD_BYTES)


def open_text(path: Path) -> TextIO:
    """The file as text. Bytes that its encoding lacks become lone surrogates, for the reader to report."""
    head = read_head(path)
    # Nearly any bytes pass for cp1252, so one damaged byte would garble a whole file of UTF-8 accents.
    accented_utf8 = re.search(rb"\xc3[\xa1\xa9\xad\xb1\xb3\xba]|\xe2\x80|\xf0\x9f", head)
    candidates = [
        "utf_8",
        *(["utf_16", "utf_16_le"] if b"\0" in head else []),
        *([] if accented_utf8 else ["cp1252"]),
    ]
    match = charset_normalizer.from_bytes(head, cp_isolation=candidates, threshold=1).best()
    encoding = match.encoding if match and match.encoding != "utf_8" else "utf-8-sig"
    return io.TextIOWrapper(open_bytes(path), encoding, "surrogateescape")


def is_garbled(text: str) -> bool:
    """Whether text from `open_text` holds bytes that could not be decoded."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False
