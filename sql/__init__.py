"""The SQL: migrations, then a folder per stage with one file per table."""

from importlib.resources import files


def read_sql(name: str) -> str:
    """The text of a file here, named as in `clean/clean_posts`."""
    return files(__name__).joinpath(f"{name}.sql").read_text(encoding="utf-8")


def list_sql(folder: str) -> list[str]:
    """The names of a folder's files, sorted, as `read_sql` takes them."""
    entries = [entry.name for entry in files(__name__).joinpath(folder).iterdir()]
    return sorted(f"{folder}/{name.removesuffix('.sql')}" for name in entries if name.endswith(".sql"))
