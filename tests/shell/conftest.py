import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A cluster on loopback, in another folder: its address, its two workers and its scheduler."""
    distributed, folder = pytest.importorskip("distributed"), tmp_path_factory.mktemp("dask")
    dask, processes = str(Path(sys.executable).with_name("dask")), []
    common = [
        "--host",
        "127.0.0.1",
        "--scheduler-file",
        "s.json",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]

    def start(*arguments):
        processes.append(
            subprocess.Popen([dask, *arguments, *common], cwd=folder, stderr=subprocess.DEVNULL)
        )
        return processes[-1]

    scheduler = start("scheduler", "--port", "0")
    workers = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
    try:
        with distributed.Client(
            scheduler_file=str(folder / "s.json"), set_as_default=False, timeout=60
        ) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "s.json").read_text())["address"], workers, scheduler
    finally:
        for process in processes:
            process.kill()
            process.wait()
