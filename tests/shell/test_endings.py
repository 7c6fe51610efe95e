"""Work that is stopped or stranded has to end."""

import subprocess
import sys

from support import ENGLISH

# Each task waits for the one before it, as shards do. The one thread is set free just as the first
# task is cancelled, and is given time to take whichever task is left.
STOPS_EARLY = """
import time
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event

from arcwise.treebank.running.parallel import in_order

is_done = [Event() for _ in range(9)]
has_cancelled = Event()
cancel = Future.cancel

def cancel_slowly(future):
    if cancel(future):
        has_cancelled.set()
        time.sleep(0.2)

def task(number):
    if number:
        has_cancelled.wait()
        is_done[number - 1].wait()
    is_done[number].set()
    return number

Future.cancel = cancel_slowly
results = in_order(ThreadPoolExecutor(1), 2, task, range(9))
print(next(results))
results.close()
"""


def test_python_exits_after_an_early_stop():
    done = subprocess.run([sys.executable, "-c", STOPS_EARLY], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout.strip()) == (0, b"0")


def test_a_cluster_loses_its_last_worker(cli, tmp_path, cluster, monkeypatch):
    from arcwise.treebank.running import cluster as module

    address, workers, _ = cluster
    placed = module._placed

    def killing(measured):
        for number, task in enumerate(placed(measured)):
            if number == 3:
                for worker in workers:
                    worker.kill()
            yield task

    (tmp_path / "t.conllu").write_bytes(ENGLISH.read_bytes() * 30)
    monkeypatch.setattr("arcwise.treebank.reading.sources.SHARD_BYTES", 10_000)
    monkeypatch.setattr(module, "_placed", killing)
    monkeypatch.setattr(module, "_NEW_WORKER_SECONDS", 0.5)
    ran = cli("query", "--count", "VERB", "t.conllu", "--scheduler", address)
    assert (ran.status, ran.out) == (2, "")
    assert ran.err.startswith(f"error: the cluster at {address} has had no worker for 0.5 seconds")
