"""Corpora of a given size, timers, and Markdown rows."""

import re
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import NamedTuple


def tool(name):
    return str(Path(sys.executable).with_name(name))


def timed(work):
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def finished(command, statuses=(0,)):
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode not in statuses:
        sys.exit(f"{command} failed:\n{done.stderr.decode()[-2000:]}")
    return done


class Measured(NamedTuple):
    status: int
    seconds: float
    megabytes: int
    messages: str


def measured(command, patience=None, **options):
    """Runs a command on Linux, and kills it after `patience` seconds. Popen takes the options."""
    started = time.perf_counter()
    peak = 0
    with TemporaryFile() as messages:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages, **options)
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            if patience and time.perf_counter() - started > patience:
                process.kill()
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        messages.seek(0)
        return Measured(process.returncode, seconds, peak, messages.read().decode())


def peak_megabytes(pid):
    """The most that the process, or any one of its workers, has held so far."""
    peaks = [0]
    with suppress(OSError):
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        for process in (pid, *children):
            status = Path(f"/proc/{process}/status").read_text()
            peaks += [int(line.split()[1]) >> 10 for line in status.splitlines() if "VmHWM" in line]
    return max(peaks)


def words_in(path):
    return len(re.findall(rb"(?m)^\d+\t", Path(path).read_bytes()))


def heading(*cells):
    row(*cells)
    print("|---" * len(cells) + "|")


def row(*cells):
    print("| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |", flush=True)


def agree(question, *answers):
    if any(answer != answers[0] for answer in answers):
        sys.exit(f"the answers to {question} differ: {str(answers)[:500]}")


class Bench:
    def __init__(self, files, folder, words, runs):
        self.paths = files
        self.folder = folder
        self.words = words
        self.runs = runs
        texts = (file.read_text(encoding="utf-8-sig").strip("\n") for file in files)
        self.sentences = [block + "\n\n" for text in texts for block in text.split("\n\n")]

    def corpus(self, words=None, *, deps=True):
        """The corpus as it is, or repeated or cut to so many words."""
        path = self.folder / f"{words}-{deps}.conllu"
        if not path.exists():
            text = "".join(self.sentences if words is None else self._sentences(words))
            if not deps:
                text = re.sub(r"(?m)^\d+\.\d+\t.*\n", "", text)
                text = re.sub(r"(?m)^(\d(?:[^\t\n]*\t){8})[^\t\n]*", r"\1_", text)
            path.write_text(text, encoding="utf-8")
        return str(path)

    def _sentences(self, words):
        for sentence in cycle(self.sentences):
            if words <= 0:
                return
            words -= len(re.findall(r"(?m)^\d+\t", sentence))
            yield sentence

    def race(self, *commands, runs=None, statuses=(0,)):
        """Each command's median time and its output. They take turns, after one run to warm up."""
        outputs = [finished(command, statuses) for command in commands]
        rounds = [
            [timed(lambda c=c: finished(c, statuses))[0] for c in commands]
            for _ in range(self.runs if runs is None else runs)
        ]
        return [median(times) for times in zip(*rounds, strict=True)], outputs
