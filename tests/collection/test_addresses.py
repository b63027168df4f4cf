"""Collection contacts X and the addresses that X returns for a job, and goes nowhere from there."""

from datetime import date

import pytest
import requests
from pydantic import SecretStr
from x_compliance import JOBS

from trinos.collection.api import Api
from trinos.collection.job_files import JobFiles
from trinos.errors import TrinosError
from x_server import RECENT, RULES, STREAM, TOKEN, XServer


@pytest.mark.parametrize("step", [RULES, STREAM, RECENT, JOBS, "PUT", "GET"])
def test_no_redirect_is_followed(collector, x, posts, step):
    with XServer() as elsewhere, pytest.raises(TrinosError, match="307"):
        moved = {"Location": elsewhere.url + RULES}
        x.answers[step] = [(307, {}, moved)]
        x.compliance.storage.faults[step] = lambda body: (307, b"", moved)
        collector.backfill(date(2024, 3, 18), date(2024, 3, 18))
        collector.comply()
        collector.stream()
    assert not elsewhere.requests


@pytest.mark.parametrize("files_on_x", [True, False])
def test_a_jobs_files_get_the_token_only_on_xs_own_host(collector, x, posts, files_on_x):
    x.compliance.files_on_x = files_on_x
    x.compliance.report("geo_scrubbed", posts[:1])
    assert collector.comply().unlocated == 1  # X's host refuses a request without the token.
    tokens = [headers["Authorization"] for headers in x.compliance.storage.headers]
    assert tokens == ([] if files_on_x else [None, None])


def test_the_token_does_not_follow_a_redirect_from_xs_own_host(x, tmp_path):
    x.answers["/moved"] = [(307, {}, {"Location": x.compliance.storage.url})]
    with pytest.raises(TrinosError, match="307"):
        JobFiles(Api(x.url, SecretStr(TOKEN)), tmp_path).download(f"{x.url}/moved")
    assert not x.compliance.storage.headers


@pytest.mark.parametrize(
    ("address", "is_signed"),
    [
        ("https://api.x.invalid/2/upload?token=1", True),
        ("http://api.x.invalid/upload", False),
        ("https://api.x.invalid:8443/upload", False),
        ("https://api.x.invalid.other.invalid/upload", False),
        ("https://api.x.invalid@other.invalid/upload", False),
        ("https://other.invalid/https://api.x.invalid/", False),
    ],
)
def test_a_lookalike_address_is_not_signed(address, is_signed):
    sign = Api("https://API.x.invalid/2/", SecretStr(TOKEN)).session().sign
    unsent = requests.Request("PUT", address, auth=sign).prepare()
    assert ("Authorization" in unsent.headers) == is_signed


def test_ids_are_not_sent_in_the_clear_when_x_is_on_https(x, tmp_path):
    files = JobFiles(Api(x.url.replace("http", "https"), SecretStr(TOKEN)), tmp_path)
    with pytest.raises(TrinosError, match="no https address"):
        files.download(x.compliance.storage.url)
    assert not x.compliance.storage.headers
