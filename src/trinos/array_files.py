"""A model's file: named NumPy arrays with no pickle, written and read whole or not at all."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def write_arrays(path: Path, **arrays: Any) -> None:
    """One writer at a time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    try:
        with partial.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
            file.flush()
            os.fsync(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Nothing if the file is missing or damaged."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            # NumPy believes an array's header before it reaches the checksum, and may stop short of it.
            return {} if arrays.zip is None or arrays.zip.testzip() else dict(arrays)
    except Exception:  # A changed byte can send zipfile to any decompressor, each with errors of its own.
        return {}
