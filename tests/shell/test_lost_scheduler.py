"""This has a file of its own, and so a cluster of its own."""

import subprocess
import sys

from support import ENGLISH

KILLS_MIDWAY = """
import os, signal, sys
from arcwise.shell.main import run
from arcwise.treebank.reading import sources
from arcwise.treebank.running import cluster

scheduler = int(sys.argv.pop())
placed = cluster._placed

def killing(measured):
    for number, task in enumerate(placed(measured)):
        if number == 3:
            os.kill(scheduler, signal.SIGKILL)
        yield task

sources.SHARD_BYTES = 10_000
cluster._placed = killing
run()
"""


def test_a_cluster_loses_its_scheduler(tmp_path, cluster):
    address, _, scheduler = cluster
    (tmp_path / "t.conllu").write_bytes(ENGLISH.read_bytes() * 30)
    arguments = ["query", "--count", "VERB", tmp_path, "--scheduler", address, str(scheduler.pid)]
    command = [sys.executable, "-c", KILLS_MIDWAY, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (2, "")
    assert "CancelledError" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith(f"error: the cluster at {address} ")
