"""Give every analysed post a polarity."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.polarity.model import CLASSES, starter_model
from trinos.progress import log
from trinos.workbench import open_workbench, read_tokens, store
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def train_polarity(home: Path) -> None:
    with open_workbench(Workspace(home)) as db:
        chances = starter_model().predict(read_tokens(db))
        columns = {f"p_{name}": chances[:, index] for index, name in enumerate(CLASSES)}
        polarity = pa.array(CLASSES).take(chances.argmax(axis=1))
        store(
            db,
            "post_polarity",
            pa.table({"position": np.arange(len(chances)), "polarity": polarity, **columns}),
        )
        db.execute(
            "create or replace table calibration_sample as select position, polarity as label, "
            "1.0::double as weight, p_negative, p_neutral, p_positive from post_polarity limit 0"
        )
    log.info(f"Polarity: {len(chances):,} posts classified")
