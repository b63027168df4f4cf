"""The main job."""

from pathlib import Path

from prefect import flow

from trinos.runs import recorded_run
from trinos.tasks.clean import clean_posts
from trinos.tasks.polarity import train_polarity
from trinos.tasks.publish import publish
from trinos.tasks.quality import check_posts, check_summaries
from trinos.tasks.summarise import summarise
from trinos.tasks.terms import count_terms
from trinos.tasks.topics import train_topics


@flow
def nightly(home: Path) -> None:
    """Retrain both models and publish the city and month summaries.

    Args:
        home: The workspace folder, as an absolute path.
    """
    with recorded_run(home) as run_id:
        clean_posts(home)
        check_posts(home)
        count_terms(home)
        train_polarity(home)
        train_topics(home)
        summarise(home)
        check_summaries(home)
        publish(home, run_id)
