"""The quality gate: runs a Great Expectations suite over a table, a batch at a time."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

import great_expectations as gx
import pyarrow as pa
from great_expectations.core.batch_definition import BatchDefinition
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.execution_engine import pandas_execution_engine


@dataclass
class Check:
    """One expectation, and how the table fared."""

    name: str
    description: str
    blocks: bool
    rows: int
    passed: bool = True
    observed: float | None = None
    failing_keys: list[int] = field(default_factory=list)

    def __str__(self) -> str:
        found = f"{len(self.failing_keys):,} of {self.rows:,} rows fail"
        if self.observed is not None:
            found = f"found {round(self.observed, 3):,.10g}"
        return f'Check {self.name} ("{self.description}"): {found}.'


def run_suite(name: str, batches: Iterable[pa.RecordBatch | pa.Table], rows: int) -> list[Check]:
    """Check batches, whose first column is their key, against expectations/NAME.json.

    `rows` is the size of their table, which may include rows that passed before.
    """
    definition = json.loads(files("trinos.expectations").joinpath(f"{name}.json").read_bytes())
    checks = {
        entry["meta"]["name"]: Check(
            entry["meta"]["name"], entry["description"], entry["severity"] == "critical", rows
        )
        for entry in definition["expectations"]
    }
    whole_frame = _whole_frame()
    suite = gx.ExpectationSuite(**definition)
    for batch in batches:
        outcome = whole_frame.get_batch({"dataframe": batch.to_pandas()}).validate(
            suite, result_format="COMPLETE"
        )
        for result in outcome.results:
            if not result.result or not result.expectation_config:
                raise RuntimeError(f"A check on {name} could not run: {result.exception_info}")
            check = checks[result.expectation_config.meta["name"]]
            check.passed &= bool(result.success)
            _add(check, result.result, batch)
    return list(checks.values())


def _add(check: Check, result: dict[str, Any], batch: pa.RecordBatch | pa.Table) -> None:
    if "observed_value" in result:
        check.observed = float(result["observed_value"])
    else:
        failing = pa.array(result["unexpected_index_list"], pa.int64())
        check.failing_keys += batch.column(0).take(failing).to_pylist()


@cache
def _whole_frame() -> BatchDefinition[Any]:
    # Otherwise it fingerprints every frame, for stores that we do not keep, which doubles the time.
    pandas_execution_engine.HASH_THRESHOLD = 0
    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        analytics_enabled=False,
        progress_bars=ProgressBarsConfig(globally=False),
    )
    source = gx.get_context(config, mode="ephemeral").data_sources.add_pandas("trinos")
    return source.add_dataframe_asset("table").add_batch_definition_whole_dataframe("batch")
