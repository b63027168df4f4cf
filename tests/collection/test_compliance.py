import random
import re
from datetime import UTC, datetime

import pytest
from filelock import FileLock
from x_compliance import JOBS, event, lines

from collecting import Stop, ids
from pipeline import load, post
from trinos.collection import compliance, jobs
from trinos.collection.compliance import AlreadyChecking, Changes
from trinos.errors import TrinosError
from trinos.fingerprints import input_fingerprint
from trinos.settings import load_settings
from trinos.warehouse import open_warehouse


def hidden(workspace):
    with open_warehouse(workspace) as db:
        return dict(db.execute("select post_key::varchar, reason from hidden_posts").fetchall())


def fingerprint(workspace):
    with open_warehouse(workspace) as db:
        return input_fingerprint(db, load_settings(workspace))


def stop_code(collector, **options):
    with pytest.raises(TrinosError, match="over 20%") as stop:
        collector.comply(**options)
    return re.search(r"--confirm (\w+)", str(stop.value))[1]


def imported(number, post_id=None):
    """A file's row with an id as X would give it."""
    at = 1623758400 + 61 * number
    exact = (at * 1000 + 7 * number - 1288834974657 << 22) + (300 + number % 50 << 12) + 1 + number % 9
    return post(id=str((post_id or int)(exact)), created_at=datetime.fromtimestamp(at, UTC).isoformat())


def test_deleted_posts_go_for_good_and_the_others_out_of_sight_are_hidden(collector, x, posts, workspace):
    reasons = ["deleted", "protected", "suspended", "deactivated"]
    x.compliance.reasons = {each["id"]: reason for each, reason in zip(posts, reasons, strict=False)}
    x.compliance.seconds = 3600
    assert collector.comply() == Changes(erased=1, hidden=3)
    assert x.compliance.asked() == ids(posts)
    assert collector.stored() == ids(posts[1:])
    assert hidden(workspace) == dict(list(x.compliance.reasons.items())[1:])
    assert len(x.requests) < 75
    assert [each["Authorization"] for each in x.compliance.storage.headers] == [None, None]

    load(workspace, [post(id=each["id"], text=each["text"], created_at=each["created_at"]) for each in posts])
    assert collector.stored() == ids(posts[1:]) and len(hidden(workspace)) == 3

    x.compliance.reasons = {posts[2]["id"]: "deleted", posts[3]["id"]: "suspended"}
    assert collector.comply() == Changes(erased=1, returned=1)
    assert hidden(workspace) == {posts[3]["id"]: "suspended"}


def test_a_check_that_finds_nothing_new_leaves_the_warehouse_as_it_was(collector, x, posts, workspace):
    x.compliance.reasons = {posts[0]["id"]: "protected", posts[1]["id"]: "geo_scrubbed"}
    assert collector.comply()
    before = fingerprint(workspace)
    assert not collector.comply()
    assert fingerprint(workspace) == before


def test_only_an_explicit_deleted_about_a_post_that_was_asked_about_erases(collector, x, posts, workspace):
    load(workspace, [unasked := imported(1)])
    x.compliance.report("protected", posts[:3])
    collector.comply()
    first, second, third, edited, bounced, other, *_ = (each["id"] for each in posts)
    x.compliance.reasons = {edited: "tweet_edited", bounced: "bounced", third: "geo_scrubbed"}
    x.compliance.extra = lines(
        event(unasked["id"], "deleted"),
        event(first, "deleted") | {"error": "internal"},
        event(second, "deleted") | {"action": "ponder"},
        event(f"{other}.2", "deleted"),
        event("9" * 30, "deleted"),
    )
    assert collector.comply() == Changes(hidden=2, returned=1, unlocated=1)
    assert len(collector.stored()) == 21
    assert hidden(workspace) == {
        first: "protected",
        second: "protected",
        edited: "edited",
        bounced: "bounced",
    }


def test_a_removed_location_does_not_come_back(collector, x, posts, workspace):
    row = {key: posts[0][key] for key in ("id", "text", "created_at")} | {"place": "Pereira"}
    load(workspace, [post(**row)])
    x.compliance.report("geo_scrubbed", posts[:1])
    assert collector.comply() == Changes(unlocated=1)
    for _ in range(2):
        places = collector.stored("place, place_country, place_longitude")
        assert places[0] == (None, None, None) and all(map(all, places[1:]))
        load(workspace, [post(**row)])


def fail_job(status):
    return lambda x: x.compliance.endings.update({2: status})


def fault(method, change):
    """From the second job of the check on, so that the first has an answer."""

    def plan(x):
        storage = x.compliance.storage
        storage.faults[method] = lambda body: change(body) if len(x.compliance.jobs) > 2 else (200, body, {})

    return plan


FAILURES = {
    "401": lambda x: x.refuse(JOBS, None, 401),
    "503": lambda x: x.refuse(JOBS, None, *[503] * 99),
    "no job": lambda x: x.answers.update({JOBS: [None, *[(200, {"errors": [{"title": "Busy"}]})] * 99]}),
    "failed": fail_job("failed"),
    "expired": fail_job("expired"),
    "never ends": fail_job("in_progress"),
    "upload refused": fault("PUT", lambda body: (403, b"", {})),
    "no results": fault("GET", lambda body: (404, b"", {})),
    "no content": fault("GET", lambda body: (204, b"", {})),
    "cut at a line's end": fault("GET", lambda body: (200, body, {"Content-Length": len(body) + 90})),
    "cut in a line": fault("GET", lambda body: (200, body[:-9], {})),
    "a web page": fault("GET", lambda body: (200, b"<html>Log in</html>", {})),
    "an error as a line": fault("GET", lambda body: (200, body + b'{"error": "invalid_id"}\n', {})),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_erases_nothing_and_unhides_nothing(collector, x, posts, workspace, monkeypatch, failure):
    x.compliance.report("protected", posts[:1])
    collector.comply()
    before = fingerprint(workspace)
    monkeypatch.setattr(jobs, "IDS_PER_JOB", 10)
    monkeypatch.setattr(jobs, "MAX_WAIT_SECONDS", 600)
    x.compliance.reasons = {posts[1]["id"]: "deleted", posts[-1]["id"]: "deleted"}
    FAILURES[failure](x)
    with pytest.raises(TrinosError, match="No post was changed") as refusal:
        collector.comply()
    assert x.compliance.status(x.compliance.jobs[1]) == "complete"
    assert fingerprint(workspace) == before
    assert "Signature" not in str(refusal.value)


def test_results_of_unknown_length_bring_no_post_back(collector, x, posts):
    x.compliance.report("protected", posts[:1])
    collector.comply()
    x.compliance.reasons = {posts[1]["id"]: "suspended"}
    x.compliance.storage.faults["GET"] = lambda body: (200, body, {"Content-Length": None})
    assert collector.comply() == Changes(hidden=1)


def test_many_posts_take_several_jobs_through_passing_failures(collector, x, posts, monkeypatch):
    monkeypatch.setattr(jobs, "IDS_PER_JOB", 8)
    x.refuse(JOBS, 503, None, None, 429)
    statuses = iter([500, 200, 200, 200])
    x.compliance.storage.faults["GET"] = lambda body: (next(statuses), body, {})
    x.compliance.report("deleted", posts[::7])
    assert collector.comply() == Changes(erased=3)
    assert [len(job.ids) for job in x.compliance.jobs] == [8, 8, 4]
    assert x.compliance.asked() == ids(posts)


@pytest.mark.parametrize("moment", ["before the upload", "while X works", "before the erasure"])
def test_the_next_check_finishes_the_work_of_one_that_was_killed(
    collector, x, posts, clock, workspace, monkeypatch, moment
):
    def die(*_):
        raise Stop

    x.compliance.seconds = 600
    x.compliance.report("deleted", posts[:2])
    with monkeypatch.context() as patch, pytest.raises(Stop):
        victim = {
            "before the upload": (jobs.JobFiles, "upload"),
            "while X works": (clock, "stop_when"),
            "before the erasure": (compliance, "erase_posts"),
        }
        patch.setattr(*victim[moment], die)
        collector.comply()
    assert len(hidden(workspace)) == (2 if moment == "before the erasure" else 0)
    collector.comply()
    assert collector.stored() == ids(posts[2:]) and not hidden(workspace)


def test_over_a_fifth_stops_until_it_is_confirmed_and_a_code_works_once(collector, x, posts, workspace):
    x.compliance.report("deleted", posts[:3])
    x.compliance.report("suspended", posts[3:5])
    code = stop_code(collector)
    assert len(collector.stored()) == 20 and not hidden(workspace)
    before = fingerprint(workspace)
    assert stop_code(collector, confirm="yes") == code
    assert fingerprint(workspace) == before
    assert collector.comply(confirm=f" {code.upper()}") == Changes(erased=3, hidden=2)

    x.compliance.report("deleted", posts[5:8])
    x.compliance.report("suspended", posts[8:10])
    assert stop_code(collector, confirm=code) != code
    assert len(collector.stored()) == 17


@pytest.mark.parametrize(("reason", "count"), [("protected", 12), ("deleted", 6)])
def test_a_code_agrees_to_no_more_than_was_shown(collector, x, posts, reason, count):
    x.compliance.report("protected", posts[:6])
    code = stop_code(collector)
    x.compliance.report(reason, posts[:count])
    assert stop_code(collector, confirm=code) != code


def test_imported_posts_are_asked_about_only_on_request(collector, x, posts, workspace):
    load(workspace, rows := [imported(number) for number in range(20)])
    x.compliance.report("deleted", rows[:10])
    assert not collector.comply()
    assert x.compliance.asked() == ids(posts)
    code = stop_code(collector, imported=True)
    assert not collector.comply()  # The daily check leaves the question open.
    assert collector.comply(confirm=code) == Changes(erased=10)


NOT_EXACT = {
    "row numbers": lambda exact: exact % 9973,
    "long row numbers": lambda exact: 10**12 + exact % 9973,
    "another system's": lambda exact: random.Random(exact).randrange(2**62),
    "Mastodon's": lambda exact: (exact >> 22) + 1288834974657 << 16,
    "text": lambda exact: f"t{exact}",
    "negative": lambda exact: -exact,
    "cut to 15 digits": lambda exact: exact // 10**4 * 10**4,
    "as an exponent": lambda exact: f"{exact:.14e}",
    "through JavaScript": lambda exact: round(int(float(exact)), -2),
    "through pandas": lambda exact: int(float(exact)),
}


def test_ids_that_x_may_not_have_given_are_never_sent(collector, x, workspace):
    for place, form in enumerate(NOT_EXACT.values(), 1):
        load(workspace, [imported(100 * place + number, form) for number in range(60)])
    load(workspace, exact := [imported(number) for number in range(30)])
    collector.comply(imported=True)
    assert len(collector.stored()) == 630
    assert x.compliance.asked() == ids(exact)


def test_with_nothing_to_ask_about_x_is_not_contacted(collector, x, workspace):
    load(workspace, [imported(1)])
    assert not collector.comply() and not x.requests


def test_checks_do_not_overlap(collector, posts, workspace):
    with FileLock(workspace.lock("compliance")), pytest.raises(AlreadyChecking):
        collector.comply()
