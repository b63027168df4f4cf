import pytest
from typer.testing import CliRunner

from pipeline import load, post, write_csv
from trinos.cli.main import app
from trinos.errors import TrinosError
from trinos.workspace import Workspace


@pytest.mark.parametrize("command", ["demo", "serve", "stream"])
@pytest.mark.parametrize(("name", "cause"), [("¿qué?", r'with "\?"'), ("a\udcf1o", "not in UTF-8")])
def test_a_path_that_duckdb_cannot_use_is_refused_before_anything_is_written(tmp_path, command, name, cause):
    with pytest.raises(TrinosError, match=cause):
        CliRunner().invoke(app, [command, "--home", str(tmp_path / name / "data")], catch_exceptions=False)
    assert not list(tmp_path.iterdir())


def test_a_tilde_that_no_shell_expanded_is_the_users_home(tmp_path):
    load(Workspace(tmp_path / "datos"), [post()])
    result = CliRunner().invoke(app, ["status"], env={"HOME": str(tmp_path), "TRINOS_HOME": "~/datos"})
    assert str(tmp_path / "datos") in result.output


def test_run_explains_a_file_name_in_another_encoding(workspace, tmp_path):
    path = write_csv(tmp_path / "a\udcf1o.csv", [post()])
    with pytest.raises(TrinosError, match="Rename it"):
        CliRunner().invoke(app, ["run", "--home", str(workspace.home), str(path)], catch_exceptions=False)
