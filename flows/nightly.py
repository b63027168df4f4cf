"""The main job."""

from datetime import datetime
from pathlib import Path

from prefect import State, flow
from prefect.context import FlowRunContext
from prefect.states import Completed

from trinos.erasure.finishing import erasing
from trinos.runs import recorded_run
from trinos.tasks.artifacts import leave_artifacts
from trinos.tasks.collect import load_spool
from trinos.tasks.erase import erase_what_is_due


@flow
def nightly(home: Path, full_sweep: bool = False) -> State[None] | None:
    """Retrain both models and publish the city and month summaries.

    Args:
        home: The workspace folder, as an absolute path.
        full_sweep: Try every number of topics afresh, even if nothing is new.
    """
    load_spool(home)  # Whatever changes the warehouse comes before the run looks for what is new.
    erase_what_is_due(home)
    with recorded_run(home, full_sweep, _due()) as run_id, erasing(home, run_id), leave_artifacts(home):
        if run_id is None:
            return Completed(name="Skipped", message="The published results are up to date.")
        # These take seconds to import, which a skipped run and `trinos serve` itself are spared.
        from trinos.tasks.clean import clean_posts
        from trinos.tasks.polarity import train_polarity
        from trinos.tasks.publish import publish
        from trinos.tasks.quality import check_posts, check_summaries
        from trinos.tasks.summarise import summarise
        from trinos.tasks.terms import count_terms
        from trinos.tasks.topics import train_topics
        from trinos.tasks.trends import find_trends

        clean_posts(home)
        check_posts(home)
        count_terms(home)
        train_polarity(home)
        train_topics(home, full_sweep)
        summarise(home)
        find_trends(home)
        check_summaries(home)
        publish(home, run_id)
    return None


def _due() -> datetime | None:
    """When a schedule meant this run to start. None for a run that somebody asked for."""
    run = (context := FlowRunContext.get()) and context.flow_run
    return run.expected_start_time if run and run.auto_scheduled else None
