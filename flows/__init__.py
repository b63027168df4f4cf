"""Prefect flows: the order of the steps, nothing else."""

import gc
import logging

from prefect.context import FlowRunContext
from prefect.logging.handlers import APILogHandler

from trinos.progress import log

# What a run imports is there to stay, so searching it often for cycles is wasted.
gc.set_threshold(200_000)

# What the library says during a run also goes to that run's log in the UI, whoever started it.
_to_the_ui = APILogHandler()
_to_the_ui.addFilter(lambda record: FlowRunContext.get() is not None)
log.addHandler(_to_the_ui)
log.setLevel(logging.INFO)
