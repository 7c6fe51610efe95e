"""The default parser beside UDPipe 1's, each with its own defaults and the gold tags.

Both are trained on the first file of the corpus and scored on the last. That takes UDPipe a quarter
of an hour for 70,000 words. As a script, this file is UDPipe's command line.
"""

import sys
from pathlib import Path

from harness import finished, heading, row, timed, tool, words_in
from parsing import LARGE_WORDS, las, seconds_of, tagged
from ufal import udpipe


def train(gold, model):
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(Path(gold).read_text(encoding="utf-8"))
    sentences = udpipe.Sentences()
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    without = udpipe.Trainer.NONE
    arguments = sentences, udpipe.Sentences(), without, without, udpipe.Trainer.DEFAULT
    Path(model).write_bytes(udpipe.Trainer.train("morphodita_parsito", *arguments))


def parse(model, words, parsed):
    loaded = udpipe.Model.load(model)
    steps = udpipe.Pipeline.NONE, udpipe.Pipeline.DEFAULT
    pipeline = udpipe.Pipeline(loaded, "conllu", *steps, "conllu")
    text = pipeline.process(Path(words).read_text(encoding="utf-8"))
    Path(parsed).write_text(text, encoding="utf-8")


def run(bench):
    gold, test = bench.paths[0], bench.paths[-1]
    their_model, their_parse = bench.folder / "model.udpipe", bench.folder / "udpipe.conllu"
    our_model, our_parse = bench.folder / "parser.json", bench.folder / "parsed.conllu"
    script = [sys.executable, __file__]
    heading("Task", "UDPipe", "arcwise", "Ratio")

    def compared(task, theirs, ours):
        row(task, f"{theirs:,.1f} s", f"{ours:,.1f} s", f"{theirs / ours:.1f}")

    theirs, _ = timed(lambda: finished([*script, "train", gold, their_model]))
    ours = seconds_of("parse", "train", gold, "-o", our_model)
    compared(f"Training on {words_in(gold):,} words", theirs, ours)

    for words in (bench.corpus(LARGE_WORDS), test):
        words = tagged(words, bench.folder)
        apply = [tool("arcwise"), "parse", "apply", words, "--model", our_model, "-o", our_parse]
        (theirs, one_core, all_cores), _ = bench.race(
            [*script, "parse", their_model, words, their_parse],
            [*apply, "--no-cache", "--jobs", "1"],
            [*apply, "--no-cache"],
            runs=3,
        )
        compared(f"Parsing {words_in(words):,} words, one core", theirs, one_core)
        compared(f"Parsing {words_in(words):,} words, all cores", theirs, all_cores)
    row("LAS", f"{las(test, their_parse):.2f}", f"{las(test, our_parse):.2f}", "")


if __name__ == "__main__":
    {"train": train, "parse": parse}[sys.argv[1]](*sys.argv[2:])
