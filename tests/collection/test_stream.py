import itertools
import json
import logging
import socket
from pathlib import Path

import pytest
from filelock import FileLock

from collecting import RULE, ids
from pipeline import configure
from trinos.collection import loading
from trinos.collection.backoff import PATIENT
from trinos.collection.loading import sole_collector
from trinos.errors import TrinosError
from x_server import (
    CLOSE,
    DISCONNECT,
    DROP,
    KEEP_ALIVE,
    RULES,
    STALL,
    STREAM,
    TOKEN,
    message,
    problem,
    x_post,
)


def waits(x):
    return [later.at - earlier.at for earlier, later in itertools.pairwise(x.calls(STREAM))]


def ending_at_cap(workspace, x, *scripts):
    """The last connection brings a post that fills the cap, which ends the run at a known point."""
    x.scripts = [*scripts[:-1], [*scripts[-1], message()]]
    posts = sum(isinstance(step, dict) and "data" in step for script in x.scripts for step in script)
    configure(workspace, f"monthly_cap = {posts}")


@pytest.mark.parametrize(("chunked", "gzipped"), [(True, False), (False, False), (True, True)])
def test_posts_arrive_whole_and_once(collector, x, workspace, chunked, gzipped):
    long = x_post(text="empieza…", note_tweet={"text": "empieza y sigue " * 40})
    original, repeated, split = x_post(), x_post(), x_post(text="mañana\u2028llueve 🌧")
    edit = x_post(text="ya corregido")
    edit["edit_history_tweet_ids"].insert(0, original["id"])
    line = json.dumps(message(split), ensure_ascii=False).encode() + b"\r\n"
    x.chunked, x.gzipped = chunked, gzipped
    x.scripts = [
        [
            *(KEEP_ALIVE, message(long), message(edit), message(original), DISCONNECT),
            *(message(repeated), message(repeated, errors=[{"title": "Not Found Error"}]), b"{oops\r\n"),
            *(line[at : at + 1] for at in range(len(line))),
            STALL,
        ]
    ]
    configure(workspace, "monthly_cap = 7")
    collector.stream(60)
    texts = {post["id"]: post.get("note_tweet", post)["text"] for post in (long, repeated, split, edit)}
    assert dict(collector.stored("post_id, text")) == texts
    assert collector.stored("place, origin, collection")[0] == ("Cali, Colombia", "stream", RULE)
    assert not list((workspace.spool / "stream").iterdir())


def test_an_edit_replaces_a_post_of_an_earlier_run(collector, x, workspace):
    original, edit = x_post(), x_post()
    edit["edit_history_tweet_ids"].insert(0, original["id"])
    for cap, post in enumerate((original, edit), 1):
        configure(workspace, f"monthly_cap = {cap}")
        x.scripts = [[message(post)]]
        collector.stream(60)
        assert collector.stored() == [post["id"]]


def test_posts_are_stored_while_the_stream_and_a_nightly_run_go_on(collector, x, workspace, monkeypatch):
    monkeypatch.setattr(loading, "BATCH_SECONDS", 0.05)

    def script():
        yield message()
        while not collector.stored():
            yield 0.05
        yield message()

    configure(workspace, "monthly_cap = 2")
    x.scripts = [script()]
    with FileLock(workspace.lock("run")):
        collector.stream(20)
    assert len(collector.stored()) == 2


def test_a_busy_warehouse_only_delays_posts(collector, x, workspace, monkeypatch):
    monkeypatch.setattr(loading, "BATCH_SECONDS", 0.05)

    def script():
        with FileLock(workspace.lock("warehouse")):
            for count in range(1, 4):
                yield message()
                while (
                    sum(file.read_bytes().count(b"\n") for file in workspace.spool.rglob("*.jsonl")) < count
                ):
                    yield 0.1

    configure(workspace, "monthly_cap = 3")
    x.scripts = [script()]
    collector.stream(20)
    assert len(collector.stored()) == 3


def test_only_our_own_rules_change_and_only_their_posts_are_stored(collector, x, workspace):
    others = [x.add_rule("gatos", "mascotas"), x.add_rule("perros")]
    x.add_rule("fútbol sample:5", "trinos")
    theirs = message(matching_rules=[{"id": rule["id"], "tag": rule.get("tag", "")} for rule in others])
    ending_at_cap(workspace, x, [theirs])
    collector.stream(60)
    assert x.rules[:2] == others
    assert [(rule["value"], rule["tag"]) for rule in x.rules[2:]] == [(RULE, "trinos")]
    assert collector.spent() == 2
    assert len(collector.stored()) == 1 and theirs["data"]["id"] not in collector.stored()


def test_the_same_rule_under_another_tag_is_shared(collector, x, workspace):
    theirs = x.add_rule(RULE, "otra")
    ending_at_cap(workspace, x, [])
    collector.stream(60)
    assert x.rules == [theirs]
    assert len(collector.stored()) == 1


def test_each_kind_of_break_is_a_gap_with_its_cause(collector, x, workspace):
    ending_at_cap(
        workspace,
        x,
        [message(), b'{"data": {"id": "1', DROP],
        [message(), DISCONNECT, CLOSE],
        [message(), STALL],
        [],
    )
    collector.stream(60, stall_seconds=0.5)
    assert len(collector.stored()) == 4
    assert [gap.cause for gap in collector.periods("gap")] == [
        "the connection dropped",
        "X closed the connection (operational-disconnect; Disconnected for upkeep)",
        "the connection stalled",
    ]
    periods = collector.periods()
    assert [period.kind for period in periods] == ["listened", "gap"] * 3 + ["listened"]
    assert all(earlier.end == later.start for earlier, later in itertools.pairwise(periods))
    assert periods[5].seconds >= 0.5  # The silence before the stall was noticed is part of the gap.


def test_keep_alives_hold_a_quiet_connection_open(collector, x):
    collector.stream(1.5, stall_seconds=1)
    assert len(x.calls(STREAM)) == 1
    assert [period.kind for period in collector.periods()] == ["listened"]


@pytest.mark.parametrize(
    ("status", "expected"), [(503, [5, 10, 20, 40, 80, 160, 320, 320]), (429, [60, 120, 240]), (409, [0, 5])]
)
def test_backing_off_follows_the_documents(collector, x, workspace, status, expected):
    x.refuse(STREAM, *[status] * len(expected))
    ending_at_cap(workspace, x, [])
    collector.stream(3000)
    assert waits(x) == pytest.approx(expected, abs=2)
    [gap] = collector.periods("gap")
    assert str(status) in gap.cause and gap.seconds >= sum(expected)


def test_connections_that_close_at_once_back_off_in_quarter_seconds(collector, x, workspace):
    ending_at_cap(workspace, x, *[[CLOSE]] * 6, [])
    collector.stream(3000)
    assert all(waited >= step / 4 for step, waited in enumerate(waits(x))) and len(waits(x)) == 6
    assert PATIENT["network"][:3] == [0, 0.25, 0.5] and max(PATIENT["network"]) == 16


def test_a_rate_limit_is_waited_out_until_its_reset(collector, x, workspace, clock):
    x.answers[STREAM] = [problem(429, "Too Many Requests", x_rate_limit_reset=int(clock.now()) + 600)]
    ending_at_cap(workspace, x, [])
    collector.stream(3000)
    assert waits(x)[0] > 590


def test_a_rule_that_someone_deleted_is_put_back(collector, x, workspace):
    def script():
        x.rules.clear()
        yield CLOSE

    ending_at_cap(workspace, x, [])
    x.scripts.insert(0, script())
    collector.stream(60)
    assert len(collector.stored()) == 1


@pytest.mark.parametrize(("status", "tries"), [(401, 1), (402, 1), (403, 1), (409, 3), (429, 6), (503, 11)])
def test_it_gives_up_with_the_cause(collector, x, status, tries):
    x.refuse(STREAM, *[status] * 20)
    with pytest.raises(TrinosError, match=f"Refused with {status}"):
        collector.stream(None)
    assert len(x.calls(STREAM)) == tries


def test_used_up_credit_is_not_taken_for_a_rate_limit(collector, x):
    x.answers[STREAM] = [(429, {"title": "UsageCapExceeded", "type": "/2/problems/usage-capped"})]
    with pytest.raises(TrinosError, match=r"UsageCapExceeded.*spending limit"):
        collector.stream(None)


def test_a_rejected_rule_fails_the_run(collector, x, workspace):
    configure(workspace, 'language = "xx"')
    with pytest.raises(TrinosError, match=r"rejected the rule.*Unknown language xx"):
        collector.stream(None)
    assert not x.calls(STREAM)


def test_an_unreachable_server_fails_the_run(collector, x):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        x.url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(TrinosError, match="Gave up on X after 11 tries: no answer"):
            collector.stream(None)


def test_a_timed_run_that_ends_dead_fails_and_keeps_its_posts(collector, x):
    x.scripts = [[message(), DROP]]
    x.refuse(STREAM, None, *[503] * 9)
    with pytest.raises(TrinosError, match=r"was down.*503"):
        collector.stream(30)
    assert len(collector.stored()) == 1
    assert collector.periods()[-1].kind == "gap"


@pytest.mark.parametrize("ending", [CLOSE, STALL])
def test_a_stream_of_errors_alone_is_no_success(collector, x, ending):
    x.scripts = [[DISCONNECT, ending]] * 100
    with pytest.raises(TrinosError, match="operational-disconnect"):
        collector.stream(1)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_fails_the_run(collector, x, workspace):
    def script():
        while not any((workspace.spool / "stream").glob("*.json")):
            yield 0.01
        (workspace.spool / "stream" / "period.tmp").symlink_to("/dev/full")
        yield message()

    x.scripts = [script()]
    with pytest.raises(TrinosError, match=r"cannot be written \(No space left"):
        collector.stream(20)


def test_a_failing_warehouse_fails_the_run_and_the_next_run_stores_its_posts(collector, x, monkeypatch):
    def fail(*_):
        raise OSError("Input/output error")

    post = x_post()
    x.scripts = [[message(post)]]
    with monkeypatch.context() as patch, pytest.raises(OSError, match="Input/output"):
        patch.setattr(loading, "BATCH_SECONDS", 0.05)
        patch.setattr(loading, "ingest_file", fail)
        collector.stream(None)
    collector.stream()
    assert collector.stored() == ids([post])


def test_a_second_stream_is_refused(collector, x, workspace):
    with sole_collector(workspace, "stream"), pytest.raises(TrinosError, match="already running"):
        collector.stream()
    assert not x.requests


def test_the_token_is_in_no_log_error_or_file(collector, x, workspace, caplog):
    caplog.set_level(logging.DEBUG)
    ending_at_cap(workspace, x, [])
    with pytest.raises(TrinosError, match=r"401.*TRINOS_X_BEARER_TOKEN") as refusal:
        collector.stream(60, token=f"{TOKEN}-expired")
    assert len(x.requests) == 1
    x.answers[RULES] = [problem(503, f"Lost {TOKEN}")]
    collector.stream(60)
    assert "Making API request" in caplog.text
    assert TOKEN not in caplog.text + str(refusal.value)
    assert not any(
        TOKEN.encode() in file.read_bytes() for file in workspace.home.rglob("*") if file.is_file()
    )


def test_a_redirect_is_not_followed(collector, x):
    x.answers[RULES] = [(302, {}, {"Location": f"{x.url}/elsewhere"})]
    with pytest.raises(TrinosError, match="302"):
        collector.stream()
    assert len(x.requests) == 1
