"""`arcwise score`."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

from arcwise.compare.scoring import Score, Scores
from arcwise.compare.words import TAG_COLUMNS, Words
from arcwise.display.text import json_text, table
from arcwise.shell.reading import (
    chosen_format,
    definitions,
    held_corpus,
    report_skipped,
)
from arcwise.shell.terminal import output_to, tell
from arcwise.treebank.arrays import Mask
from arcwise.treebank.running.corpus import Corpus

_COMPARED = ("UAS", "LAS", "CLAS", "MLAS", "BLEX")


def run(options: Namespace) -> int:
    kind = chosen_format(options, ["json"])
    paths = [options.gold, options.system, *([options.other] if options.other else [])]
    corpora = [held_corpus(options, path) for path in paths]
    gold, chosen = _chosen_words(options, corpora[0])
    first, *others = (
        Scores(gold, Words.joined(corpus.map(partial(Words.of, keys=TAG_COLUMNS))), chosen)
        for corpus in corpora[1:]
    )
    with output_to(options.output, [path for corpus in corpora for path in corpus.paths]) as output:
        if kind == "json":
            output.lines([json_text(_as_data(first, others, options))])
        else:
            for number, rows in enumerate(_tables(first, others, options)):
                output.lines(
                    [
                        *[""] * bool(number),
                        *table(rows, 3 if rows[0][0] == "gold" else 1, output.colour),
                    ]
                )
    for corpus in corpora:
        report_skipped(corpus)
    return 0


def _chosen_words(options: Namespace, corpus: Corpus) -> tuple[Words, Mask | None]:
    if not options.where:
        return Words.joined(corpus.map(partial(Words.of, keys=TAG_COLUMNS))), None
    from arcwise.bank import Treebank
    from arcwise.query.hits import Query

    bank = Treebank(list(corpus.map(lambda shard: shard)))
    matches = bank.run(Query(options.where, corpus.attributes, definitions(options, corpus)))
    for warning in bank.warnings(matches.query):
        tell(warning, "warning")
    return bank.words, matches.mask()


def _as_data(first: Scores, others: list[Scores], options: Namespace) -> dict[str, Any]:
    data: dict[str, Any] = {name: round(f1, 2) for name, f1 in first.items()}
    if options.relations:
        data["relations"] = {
            name: score._asdict() | {"f1": round(score.f1, 2)}
            for name, score in first.by_relation().items()
        }
    if options.confusions:
        fields = ("gold", "system", "same_head", "count")
        data["confusions"] = [
            dict(zip(fields, row, strict=True)) for row in first.confusions(options.confusions)
        ]
    for other in others:
        data["other"] = _as_data(other, [], options)
        data["difference"] = {
            name: first.against(other, name, options.samples, options.seed)._asdict()
            for name in _COMPARED
        }
    return data


def _tables(first: Scores, others: list[Scores], options: Namespace) -> Iterator[list[list[str]]]:
    def rows(title: str, scores: dict[str, Score]) -> list[list[str]]:
        figures = (
            [name, *(f"{x:.2f}" for x in (s.precision, s.recall, s.f1)), f"{s.gold:,}"]
            for name, s in scores.items()
        )
        return [[title, "precision", "recall", "F1", "in gold"], *figures]

    if not others:
        yield rows("measure", first.counts)
    for other in others:
        compared = [["measure", "first", "second", "difference", "95% interval", "p"]]
        for name in _COMPARED:
            points, low, high, p = first.against(other, name, options.samples, options.seed)
            compared.append(
                [
                    name,
                    f"{first[name]:.2f}",
                    f"{other[name]:.2f}",
                    f"{points:+.2f}",
                    f"{low:+.2f} to {high:+.2f}",
                    f"{p:.3f}",
                ]
            )
        yield compared
    if options.relations:
        yield rows("relation", first.by_relation())
    if options.confusions:
        errors = first.confusions(options.confusions)
        yield [
            ["gold", "system", "head", "count"],
            *([g, s, "right" if h else "wrong", f"{n:,}"] for g, s, h, n in errors),
        ]
