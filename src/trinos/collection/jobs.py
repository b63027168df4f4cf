"""X's batch compliance jobs: create one, upload the ids, wait, and download what became of them."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import pyarrow as pa
import requests
import tweepy
from pydantic import BaseModel, Field, ValidationError

from trinos.collection.api import Api, json_answer
from trinos.collection.backoff import BRIEF, PATIENT, Backoff, Setback, seconds_until
from trinos.collection.clock import Clock
from trinos.collection.job_files import Answer, JobFiles
from trinos.collection.pacing import HOUR
from trinos.errors import TrinosError
from trinos.progress import log
from trinos.workspace import Workspace

# 50 MB, which a slow line uploads within the 15 minutes that the address lasts.
IDS_PER_JOB = 2_500_000
MAX_WAIT_SECONDS = 36 * HOUR
_ACTIVE = ("created", "in_progress")

T = TypeVar("T")


class Job(BaseModel):
    id: str = Field(pattern="^[0-9]+$")
    status: str
    upload_url: str = ""
    download_url: str = ""


class Jobs:
    def __init__(self, workspace: Workspace, api: Api, clock: Clock) -> None:
        self._api, self._clock = api, clock
        self._files = JobFiles(api, workspace.home)
        self._waits = BRIEF

    def ask(self, post_keys: pa.Table) -> Answer:
        """X's answer on all of these posts, or an error. Nothing is kept from a try that was cut short."""
        parts = range(0, len(post_keys), IDS_PER_JOB)
        answers = [self._ask_one(post_keys.slice(first, IDS_PER_JOB)) for first in parts]
        return Answer(
            pa.concat_tables(answer.events for answer in answers), all(answer.is_whole for answer in answers)
        )

    def _ask_one(self, post_keys: pa.Table) -> Answer:
        job = self._create_when_free()
        self._waits = PATIENT
        self._persist(lambda: self._files.upload(job.upload_url, post_keys))
        log.info(f"Waiting for X to check {len(post_keys):,} posts, as its job {job.id}")
        for _ in self._looks(f"X did not finish job {job.id}"):
            latest = self._persist(lambda: self._job(lambda client: client.get_compliance_job(job.id)))
            if latest.status not in _ACTIVE:
                break
        if latest.status != "complete":
            raise TrinosError(f"X's job {job.id} ended as {latest.status[:40]!r}. Try again later.")
        return self._persist(lambda: self._files.download(latest.download_url or job.download_url))

    def _create_when_free(self) -> Job:
        """An app has one job at a time. The one in the way may be of a check that was killed."""
        looks, is_told = self._looks("An earlier compliance job did not end"), False
        while not (job := self._persist(self._create)):
            if not is_told:
                log.info("Waiting for an earlier compliance job of this app to end")
                is_told = True
            next(looks)
        return job

    def _create(self) -> Job | None:
        try:
            return self._job(lambda client: client.create_compliance_job("tweets", name="trinos"))
        except (Setback, TrinosError):
            jobs = self._call(lambda client: client.get_compliance_jobs("tweets")).get("data") or []
            if any(isinstance(job, dict) and job.get("status") in _ACTIVE for job in jobs):
                return None
            raise

    def _job(self, request: Callable[[tweepy.Client], requests.Response]) -> Job:
        answer = self._call(request)
        try:
            return Job.model_validate(answer.get("data"))
        except ValidationError:
            raise Setback("server", f"X gave no job ({self._api.session().explain(answer)})") from None

    def _call(self, request: Callable[[tweepy.Client], requests.Response]) -> dict[str, Any]:
        client = tweepy.Client("", return_type=requests.Response)
        with self._api.session() as client.session:
            return json_answer(request(client))

    def _persist(self, step: Callable[[], T]) -> T:
        backoff = Backoff(self._waits)
        while True:
            try:
                return step()
            except Setback as setback:
                scheduled = backoff.next_wait(setback)
                self._clock.sleep(max(scheduled, seconds_until(setback.reset_at, self._clock.now())))

    def _looks(self, complaint: str) -> Iterator[None]:
        """Sleeps before each: a second at first, then up to a minute, well within X's rate limit."""
        deadline, seconds = self._clock.now() + MAX_WAIT_SECONDS, 1
        while self._clock.now() < deadline:
            self._clock.sleep(seconds)
            seconds = min(2 * seconds, 60)
            yield
        raise TrinosError(f"{complaint} in {MAX_WAIT_SECONDS // HOUR} hours. Try again later.")
