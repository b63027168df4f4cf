"""Seeded changes to a file's bytes. TRINOS_FUZZ multiplies how many are tried."""

import gzip
import io
import os
import re
import zipfile
from random import Random

ROUNDS = int(os.environ.get("TRINOS_FUZZ", 1))
PIECES = [
    *(bytes([byte]) for byte in b"\0\r\n\t\"',;|[]{}:\\<>&-=.#@\xff\xc3\x1a"),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\x1f\x8b", b"\xed\xa0\x80", b"\\ud800", b"\\u0000", b"&#xD800;"),
    *(
        b"null",
        b"true",
        b"NaN",
        b"nan",
        b"inf",
        b"[]",
        b"{}",
        b'""',
        b"-1",
        b"0",
        b"1e999",
        b"9" * 20,
        b"9" * 5000,
    ),
    *(b"[" * 2000, b'{"a":' * 2000, b"&#" + b"9" * 5000, "²٣İß\u2028😀".encode()),
]
_VALUE = re.compile(rb'"[^"\n]*"|\w+')


def mutants(content, count):
    for seed in range(count * ROUNDS):
        yield mutate(content, Random(seed))


def mutate(content, random):
    """Most changes to an archive go inside it, where its checksums do not stop them."""
    if content.startswith(b"\x1f\x8b") and random.random() < 0.3:
        return gzip.compress(mutate(gzip.decompress(content), random))
    if content.startswith(b"PK") and random.random() < 0.8:
        return _mutate_member(content, random)
    for _ in range(random.choice([1, 1, 2, 5])):
        start = random.randrange(len(content) + 1)
        end = start + random.choice([0, 1, 1, 4, 50])
        if random.random() < 0.4 and (values := list(_VALUE.finditer(content))):
            start, end = random.choice(values).span()
        pieces = [b"", random.randbytes(end - start), content[start:end] * 3, *random.choices(PIECES, k=4)]
        content = content[:start] + random.choice(pieces) + (content[end:] if random.random() < 0.93 else b"")
    return content


def _mutate_member(content, random):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(output, "w") as new:
        chosen = random.choice([name for name in old.namelist() if re.match("xl/(work|s|_rels)", name)])
        for name in old.namelist():
            new.writestr(name, mutate(old.read(name), random) if name == chosen else old.read(name))
    return output.getvalue()
