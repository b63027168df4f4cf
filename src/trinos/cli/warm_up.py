"""The fixed costs of a run, paid on one core while Prefect's server boots on another."""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from trinos.errors import TrinosError
from trinos.workspace import Workspace


def warm_up(workspace: Workspace) -> Iterator[object]:
    """Steps that a run would otherwise take as it goes. The short ones come first: it may be skipped."""
    for module in ("trinos.flows.ingest", "trinos.flows.nightly", "pandas", "scipy.stats"):
        yield import_module(module)

    from trinos.text.lemmas import lemma

    yield None
    yield lemma("hola")

    from trinos.polarity.lexicon import lexicon
    from trinos.settings import load_settings
    from trinos.text.cities import place_names

    with suppress(TrinosError):  # The run reports an unknown city, once it has loaded the files.
        yield place_names(tuple(load_settings(workspace).cities))
    yield lexicon()

    from trinos.topics import GibbsLda

    # Compiles the kernels, or loads them from Numba's cache.
    yield GibbsLda(2, max_iter=20, random_state=0).fit_transform([[1, 2], [2, 1]])
    yield import_module("trinos.quality")

    if not workspace.work.exists():  # Later runs find the script there.
        from trinos.report.vega import vega_script

        with TemporaryDirectory() as folder:
            yield vega_script(Path(folder))
