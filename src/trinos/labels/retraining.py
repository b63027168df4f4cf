"""The workspace's classifier. It follows from the warehouse, so its file can always be made again."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock
from numpy.typing import NDArray

from trinos.errors import TrinosError
from trinos.polarity.model import Model, save_model
from trinos.polarity.starter_data import CLASSES
from trinos.polarity.training import Trainer
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

STARTER = "invented starter posts"
LABELS = "your labels"
SAMPLE = "your random sample"


@dataclass(frozen=True)
class Retrained:
    model: Model
    trainer: Trainer
    labels: pa.Table  # the rows of polarity/training_labels
    used: NDArray[np.bool_]
    held_out: NDArray[np.float64]

    def measurements(self) -> dict[str, tuple[NDArray[np.int64], NDArray[np.float64]]]:
        """Labels and out-of-fold probabilities, by what they were measured on."""
        if not len(self.labels):
            return {STARTER: (self.trainer.starter_labels, self.trainer.held_out_starter())}
        sampled = _sampled(self.labels)
        parts = {LABELS: np.ones_like(sampled), SAMPLE: sampled}
        return {
            name: (self.trainer.labels[rows], self.held_out[rows])
            for name, rows in parts.items()
            if rows.any()
        }


def retrain(workspace: Workspace) -> Retrained:
    """Admit the waiting labels that do no harm, fit, and replace the model's file."""
    workspace.create()
    with FileLock(workspace.lock("polarity")):
        with open_warehouse(workspace) as db:
            labels = db.sql(read_sql("polarity/training_labels")).to_arrow_table()
        classes = pc.index_in(labels["label"], pa.array(CLASSES)).to_numpy()
        trainer = Trainer(labels["text"].to_pylist(), classes, _city_names(workspace))
        in_use, batches = labels["in_use"].to_numpy(), labels["batch"].to_numpy()
        used = trainer.admit(in_use, batches, _sampled(labels))
        if admitted := np.unique(batches[used & ~in_use]).tolist():
            with open_warehouse(workspace) as db:
                db.execute("update labels set in_use = true where batch in ?", [admitted])
        model = trainer.fit(used)
        try:
            save_model(model, workspace.polarity_model)
        except OSError as error:
            raise TrinosError(
                f"{workspace.polarity_model}: cannot be written ({error.strerror}). "
                "The labels are safe, and the next run trains on them."
            ) from error
    return Retrained(model, trainer, labels, used, trainer.held_out(used))


def rebuild_model(workspace: Workspace) -> Model:
    """The model when its file is of no use. Without a warehouse, nothing is written."""
    if workspace.warehouse.exists():
        return retrain(workspace).model
    return Trainer(names=_city_names(workspace)).fit()


def _sampled(labels: pa.Table) -> NDArray[np.bool_]:
    return labels["post_key"].is_valid().to_numpy()


def _city_names(workspace: Workspace) -> list[str]:
    """A city's name must not colour its own posts. "Cartagena, Murcia" is written Cartagena."""
    return [
        name.partition(",")[0]
        for city in load_settings(workspace).cities
        for name in (city.name, *city.aliases)
    ]
