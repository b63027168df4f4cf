"""Commands in forked processes, which can be killed or starved and cost no imports.

Each goes through the real `main`. Only the Prefect server is left out, as in pipeline.py.
"""

import logging
import os
import signal
import sys
import traceback
import warnings
from contextlib import nullcontext
from typing import NamedTuple

from prefect import Flow, Task

from trinos.cli import prefect_api
from trinos.cli.main import main

HANG_SECONDS = 300


class Outcome(NamedTuple):
    code: int
    output: str

    def succeeded(self):
        assert self.code == 0, self.output
        return self.output

    def explained(self):
        """The message of a command that failed as it should."""
        assert self.code == 1 and "Traceback" not in self.output, self.output
        return self.output


class Child:
    def __init__(self, workspace, *arguments, prepare=lambda: None, stdin=os.devnull):
        """`prepare` runs in the new process, before the command."""
        self._output, writing = os.pipe()
        with warnings.catch_warnings(action="ignore"):  # The parent's other threads are idle.
            self.pid = os.fork()
        if not self.pid:
            code = 70
            try:
                code = _command([*arguments, "--home", workspace.home], prepare, stdin, writing)
                sys.stdout.flush()
            finally:
                os._exit(code)
        os.close(writing)

    def wait(self):
        with os.fdopen(self._output, encoding="utf-8", errors="replace") as file:
            output = file.read()
        return Outcome(os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]), output)


def trinos(workspace, *arguments, **options):
    return Child(workspace, *arguments, **options).wait()


def _command(arguments, prepare, stdin, output):
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(HANG_SECONDS)
    os.dup2(output, 2)
    sys.stdout = sys.stderr = os.fdopen(output, "w", buffering=1)
    sys.stdin = os.fdopen(os.open(stdin, os.O_RDONLY))
    sys.argv = ["trinos", *map(str, arguments)]
    logging.getLogger().handlers.clear()
    Flow.__call__ = Task.__call__ = lambda self, *args, **kwargs: self.fn(*args, **kwargs)
    prefect_api.prefect_api = lambda *_, **__: nullcontext()
    try:
        prepare()
        main()
    except SystemExit as end:
        if isinstance(end.code, str):
            print(end.code)
            return 1
        return end.code or 0
    except BaseException:
        traceback.print_exc()
    return 70
