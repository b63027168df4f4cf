import duckdb
import pytest


@pytest.fixture(scope="module", autouse=True)
def _text_stays_legible():
    """DuckDB compresses text, and a search of the bytes would then miss a deleted row that is still there."""
    connect = duckdb.connect

    def legible(path, read_only, config):
        return connect(path, read_only, config | {"force_compression": "uncompressed"})

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(duckdb, "connect", legible)
        yield
