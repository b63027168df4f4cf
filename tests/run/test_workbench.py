from pipeline import load, post, query, run
from trinos.work_seal import sealed_work
from trinos.workbench import open_workbench, purge


def everything_in(workspace):
    with open_workbench(workspace) as db:
        return str([db.table(name).fetchall() for (name,) in db.sql("show tables").fetchall()])


def test_purging_takes_a_posts_words_and_keeps_the_other_posts(workspace, caplog):
    secret = post("zarzaparrilla para @cuentainventada", id="1400000000000000001")
    run(workspace, [secret, *(post() for _ in range(9))])
    before = query(workspace, "from posts order by post_id")
    traces = ["zarzaparrill", "cuentainventada", "1400000000000000001"]
    assert all(trace in everything_in(workspace) for trace in traces)

    with sealed_work(workspace):
        purge(workspace, [1400000000000000001])
    assert not any(trace in everything_in(workspace) for trace in traces)
    assert not list(workspace.work.glob("*.npz"))

    # The warehouse still has it, so it is cleaned again, and it alone.
    load(workspace, [post(id="later")])
    with caplog.at_level("INFO", "trinos"):
        run(workspace)
    assert "Cleaning 2 new posts" in caplog.text
    assert query(workspace, "from posts where post_id <> 'later' order by post_id") == before


def test_purging_needs_no_workbench(workspace):
    workspace.create()
    purge(workspace, [1])
    assert not list(workspace.work.iterdir())
