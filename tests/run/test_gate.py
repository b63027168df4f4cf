import pytest

from pipeline import configure, post, query, run
from trinos.errors import Blocked
from trinos.releases import current_release
from trinos.tasks.quality import check_posts, check_summaries
from trinos.warehouse import open_warehouse
from trinos.workbench import open_workbench
from trinos.workspace import Workspace


def garbled(encoding="cp1252"):
    return post("qué canción tan bella".encode().decode(encoding))


def test_a_few_failing_posts_are_set_aside(workspace):
    bad = [garbled(), garbled("mac_roman"), post("canci\ufffdn")]
    sound = [post("SÃO PAULO NÃO, qué canción", lang="es"), post("un emoji cortado \ufffd")]
    run(workspace, bad + sound + [post() for _ in range(95)])
    assert {row[0] for row in query(workspace, "select post_id from set_aside")} == {
        each["id"] for each in bad
    }
    assert query(
        workspace, "select outcome, failing_rows from quality_checks where name = 'garbled_encoding'"
    ) == [("set_aside", 3)]
    assert query(workspace, "select posts from month_polarity") == [(97,)]


def test_many_failing_posts_block_the_run_and_leave_the_last_results(workspace):
    run(workspace, [post()])
    published = workspace.results.read_bytes()
    with pytest.raises(Blocked, match=r"garbled_encoding.*3 of 4"):
        run(workspace, [garbled() for _ in range(3)])
    assert workspace.results.read_bytes() == published

    configure(workspace, "set_aside_limit = 0.8")
    assert query(run(workspace), "select status from runs") == [("published",), ("blocked",), ("published",)]


@pytest.mark.parametrize("posts", [[], [post("RT @alguien: hola")]])
def test_nothing_to_analyse_does_not_pass(workspace, posts):
    with pytest.raises(Blocked, match="volume"):
        run(workspace, posts)
    assert current_release(workspace) is None


def test_a_warning_is_recorded_and_does_not_block(workspace):
    run(workspace, [post(user_location="")])
    assert query(workspace, "select outcome, observed from quality_checks where name = 'share_located'") == [
        ("warned", 0)
    ]


def test_a_post_lost_from_the_warehouse_blocks(workspace):
    run(workspace, [post(), post("perdido")])
    with open_warehouse(workspace) as db:
        db.execute("delete from posts where text = 'perdido'")
    with pytest.raises(Blocked, match="rows_add_up"):
        run(workspace, [post()])


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    from trinos.demo.sample import invent_posts

    workspace = Workspace(tmp_path_factory.mktemp("gate") / "home")
    configure(workspace, "k_values = [4]\nsweep_seeds = 1")
    return run(workspace, list(invent_posts())[::20])


@pytest.mark.parametrize(
    ("gate", "table", "damage", "check"),
    [
        (check_summaries, "polarity_shares", "neutral = neutral + 0.01", "polarity_shares_sum_to_one"),
        (check_summaries, "polarity_shares", "neutral = null", "polarity_shares_sum_to_one"),
        (check_summaries, "polarity_shares", "net_low = 1", "polarity_shares_inside_intervals"),
        (check_summaries, "polarity_shares", "net = coalesce(net, 0)", "polarity_shares_withheld_when_thin"),
        (check_summaries, "polarity_shares", "posts = posts + 1", "every_post_classified"),
        (check_summaries, "topic_shares", "share = share * 0.99", "topic_shares_sum_to_one"),
        (check_posts, "clean_texts", "clean_text = 'ver https://t.co/a'", "leftover_links"),
        (check_posts, "clean_texts", "clean_text = 'hola @alguien'", "leftover_handles"),
        (check_posts, "clean_texts", "tokens = range(20000)", "token_counts"),
        (check_posts, "stored_posts", "post_id = ''", "ids"),
        (check_posts, "stored_posts", "created_at = '1970-01-01'", "dates_not_before_x"),
        (check_posts, "stored_posts", "created_at = '2999-01-01'", "dates_not_ahead"),
    ],
)
def test_each_check_catches_its_damage(finished, gate, table, damage, check):
    with open_workbench(finished) as db:
        db.execute(f"create or replace table sound as from {table}; update {table} set {damage}")
        db.execute("delete from passed_posts")
    try:
        with pytest.raises(Blocked, match=f"Check {check} "):
            gate.fn(finished.home)
    finally:
        with open_workbench(finished) as db:
            db.execute(f"create or replace table {table} as from sound")
