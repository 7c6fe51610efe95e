"""`learn`, `relabel` and `combine`, on the corpus and on parses made by damaging it."""

import json
import random
from pathlib import Path

from harness import heading, row, timed, tool, words_in


def damaged(path, seed):
    """A parse with one habit, that nominals' nmod is obl, and a tenth of its heads a step high."""
    chance = random.Random(seed)
    sentences = []
    for block in Path(path).read_text(encoding="utf-8").split("\n\n"):
        lines = [line.split("\t") for line in block.split("\n")]
        words = {cells[0]: cells for cells in lines if cells[0].isdigit()}
        for cells in words.values():
            if cells[6] != "0" and words[cells[6]][6] != "0" and chance.random() < 0.1:
                cells[6] = words[cells[6]][6]
            cells[7] = "obl" if cells[7] == "nmod" else cells[7]
        sentences.append("\n".join(map("\t".join, lines)))
    target = Path(f"{path}.{seed}.conllu")
    target.write_text("\n\n".join(sentences), encoding="utf-8")
    return str(target)


def run(bench):
    def arcwise(*arguments):
        return bench.race([tool("arcwise"), *map(str, arguments), "--no-cache"], runs=0)[1][0]

    def las(gold, system):
        return f"{json.loads(arcwise('score', gold, system, '--format', 'json').stdout)['LAS']:.2f}"

    def report(name, corpus, *arguments, before=None, after=None):
        seconds = timed(lambda: arcwise(*name.split(), *arguments))[0]
        words = words_in(corpus)
        scores = (las(corpus, system) if system else "" for system in (before, after))
        row(name, f"{words:,}", f"{seconds:.1f} s", f"{words / seconds:,.0f}", *scores)

    small = bench.corpus(10_000)
    medium = bench.corpus(min(bench.words, 200_000))
    large = bench.corpus(min(bench.words, 500_000))
    rules, model, out = (bench.folder / name for name in ("l.rules", "l.json", "l.conllu"))
    parses = [damaged(large, seed) for seed in range(3)]
    print("One run each, no cache. The labeller has seen some of the words that it labels.\n")
    heading("Command", "Words", "Time", "Words a second", "LAS before", "LAS after")
    report("learn", small, small, damaged(small, 0), "-o", rules)
    report("relabel train", medium, medium, "-o", model)
    scored = {"before": parses[0], "after": out}
    report("relabel apply", large, parses[0], "--model", model, "-o", out, **scored)
    report("combine", large, *parses, "-o", out, **scored)
