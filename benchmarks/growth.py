"""Time and memory as the corpus grows tenfold and fiftyfold. Needs Linux, and 8 GB of disk."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from harness import heading, row, tool


def peak_megabytes(pid):
    """The most that the process, or any one of its workers, has held so far."""
    peaks = [0]
    with suppress(OSError):
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        for process in (pid, *children):
            status = Path(f"/proc/{process}/status").read_text()
            peaks += [int(line.split()[1]) >> 10 for line in status.splitlines() if "VmHWM" in line]
    return max(peaks)


def measured(arguments):
    started = time.perf_counter()
    peak = 0
    command = [tool("arcwise"), *arguments, "--no-cache"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.01)
    assert process.returncode in (0, 1), command
    return time.perf_counter() - started, peak


def run(bench):
    rules = bench.folder / "growth.rules"
    corpus = bench.folder / "growth.conllu"
    rules.write_text('repair r "r" when x: deprel=nmod:poss do set x.deprel = det:poss')
    commands = {
        "query": ["query", "VERB & <nsubj> s:PRON & !<obj>", corpus],
        "check": ["check", corpus],
        "repair": ["repair", corpus, "--rules", rules],
    }
    # Each sentence gets an id of its own, as in a real corpus.
    parts = Path(bench.corpus(bench.words)).read_bytes().split(b"# sent_id = ")
    copies = 0
    count = 0
    heading("Words", *commands)
    for times in (1, 10, 50):
        with corpus.open("ab") as stream:
            for _ in range(times - copies):
                stream.write(
                    parts[0]
                    + b"".join(b"# sent_id = %d-%s" % pair for pair in enumerate(parts[1:], count))
                )
                count += len(parts)
            os.fsync(stream)
        copies = times
        cells = ("{:.1f} s, {} MB".format(*measured(arguments)) for arguments in commands.values())
        row(f"{times * bench.words:,}", *cells)
