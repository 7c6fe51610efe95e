"""`arcwise repair`."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from arcwise.display.text import json_text
from arcwise.repair.diff import diff_lines, diff_page
from arcwise.repair.outcome import Outcome
from arcwise.shell.reading import (
    chosen_format,
    held_corpus,
    load_rules,
    open_corpus,
    report_skipped,
)
from arcwise.shell.repairing import Run, pieces
from arcwise.shell.settings import apply_settings, names
from arcwise.shell.terminal import Output, output_to
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.sources import require_alike
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.writing.pieces import as_one_stream

if TYPE_CHECKING:
    from arcwise.repair.rule_effects import RuleEffects


def run(options: Namespace) -> int:
    if options.in_place and (options.output or options.diff):
        raise ArcwiseError("--in-place goes with neither --output nor --diff")
    if options.format and not options.diff:
        raise ArcwiseError("--format is that of --diff")
    if not options.rules:
        apply_settings(options)
    if not options.rules:
        raise ArcwiseError("name the repairs with --rules: a file, or a pack such as tidy")
    corpus = open_corpus(options)
    rules = load_rules(options.rules, corpus).only(names(options.select), names(options.ignore))
    rules.require_some("repair")
    if not (options.in_place or options.diff):
        for source in corpus.sources:
            require_alike(corpus.sources[0], source)
    others = [*options.rules, *([options.gold] if options.gold else [])]
    # A lone input may be its own output, since it is replaced only at the end.
    protected = others + (corpus.paths if options.diff or len(corpus.paths) > 1 else [])
    repairing = Run(corpus, rules.repairs)

    with ExitStack() as stack:
        output = stack.enter_context(output_to(options.output, protected))
        detailed = bool(options.diff or options.log or options.gold)
        outcomes = repairing.outcomes(
            detailed=detailed, bar=options.in_place or not output.is_terminal
        )
        if options.log:
            log = stack.enter_context(
                output_to(options.log, [*corpus.paths, *others, options.output or ""])
            )
            outcomes = _logged(outcomes, log)
        ledger = _ledger(options, corpus) if options.gold else None
        outcomes = (ledger.add(o) or o for o in outcomes) if ledger else outcomes
        if options.in_place:
            repairing.in_place(outcomes)
        elif options.diff:
            details = (sentence for outcome in outcomes for sentence in outcome.details)
            is_html = chosen_format(options, ["html"]) == "html"
            output.lines([diff_page(details)] if is_html else diff_lines(details, output.colour))
        else:
            output.data(as_one_stream(pieces(outcomes)))

    repairing.report(
        "would change" if options.diff else "changed",
        {"fixed": ledger.fixed, "broke": ledger.broke} if ledger else None,
    )
    report_skipped(corpus)
    return 0


def _ledger(options: Namespace, corpus: Corpus) -> "RuleEffects":
    from arcwise.compare.words import Words
    from arcwise.repair.rule_effects import RuleEffects

    if not all(source.is_file for source in corpus.sources):
        raise ArcwiseError("--gold reads the input twice, so the input has to be a file")
    sides = held_corpus(options, options.gold), corpus
    return RuleEffects(*(Words.joined(side.map(partial(Words.of, keys=()))) for side in sides))


def _logged(outcomes: Iterable[Outcome], log: Output) -> Iterator[Outcome]:
    opening = "[\n"
    for outcome in outcomes:
        if records := [
            json_text(record) for sentence in outcome.details for record in sentence.records()
        ]:
            log.data([(opening + ",\n".join(records)).encode()])
            opening = ",\n"
        yield outcome
    log.data([b"[]\n" if opening == "[\n" else b"\n]\n"])
