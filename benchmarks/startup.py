"""What it costs to reach Prefect: Trinos's temporary server beside Prefect's own.

Each process imports the nightly flow, as `trinos run` does, and runs an empty flow.
Run as `python benchmarks/startup.py`; it needs no data.
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

WORK = "import trinos.flows.nightly, prefect; prefect.flow(lambda: None, name='empty')()"
PROGRAMS = {
    "Prefect's": WORK,
    "Trinos's": "from pathlib import Path\n"
    "from trinos.cli.prefect_api import prefect_api\n"
    "from trinos.workspace import Workspace\n"
    f"with prefect_api(Workspace(Path.cwd() / 'home')): {WORK}",
}


def measure(program: str, folder: Path) -> tuple[float, float]:
    """Wall and CPU seconds, the server's included."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")} | {
        "PREFECT_HOME": str(folder),
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120",
        "DO_NOT_TRACK": "1",
    }
    wall, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(
        [sys.executable, "-c", program], cwd=folder, env=environment, check=True, capture_output=True
    )
    return time.perf_counter() - wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu


if __name__ == "__main__":
    print("server     history  wall s  CPU s")
    for name, program in PROGRAMS.items():
        with TemporaryDirectory() as folder:
            for history in ("new", "kept"):
                wall, cpu = measure(program, Path(folder))
                print(f"{name:10} {history:8} {wall:6.1f} {cpu:6.1f}")
