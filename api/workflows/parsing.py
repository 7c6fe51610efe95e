"""The workflows that train a parser, and parse with it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from arcwise.compare.words import Words, require_same_words
from arcwise.display.text import counted
from arcwise.logic.language.rules import Check
from arcwise.models.labelling import require_trust
from arcwise.models.parsing.applying import OTHER_SCHEME, Parsing
from arcwise.models.parsing.methods import stages_of
from arcwise.models.parsing.obeying.constraints import about_arcs, applying_in, awaits_corpus
from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.training import Recipe, Sentences, train
from arcwise.models.parsing.validation import CrossValidation, cross_validated
from arcwise.project import FilePath, Project
from arcwise.repair.outcome import Outcome
from arcwise.repair.summary import EditSummary
from arcwise.treebank import defaults
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.reading.tokens import NO_HEAD
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution, in_this_process, stage
from arcwise.treebank.worlds import Copies
from arcwise.workflows.reading import OtherTreebank, one_pass, other_corpus, read_shards, read_words
from arcwise.workflows.result import Result
from arcwise.workflows.rewriting import Rewriting
from arcwise.workflows.rules_in_use import Names, selected_rules


def train_parser(
    project: Project,
    *,
    method: str = defaults.PARSING_METHODS[0],
    stack_on: OtherTreebank | None = None,
    features: Sequence[str] = (),
    epochs: int = defaults.PARSING_EPOCHS,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Parser]:
    """A model that gives tagged words their heads and relations.

    Args:
        project: The gold trees.
        method: `stacked`, `mst`, `arc-eager`, `swap`, `link2` or `bayes`.
        stack_on: Another method, whose parse the model reads; or the same text as some other parser
            has parsed it, and then the model needs that parser's trees in its input.
        features: Formulas whose truth is a further feature.
        epochs: How many times each stage goes through the words.
        execution: How the work runs. Training always happens in this process.

    >>> result = arcwise.workflows.train_parser(arcwise.Project.open("examples/english.conllu"))
    >>> result.diagnostics[0].message
    'learned to parse from 120 words'
    """
    diagnostics: list[Diagnostic] = []
    recipe = _recipe(method, stack_on, features, epochs)
    text = _text(project, stack_on if recipe.reads_input else None, execution, diagnostics)
    with stage(execution, "training") as progress:
        parser = train(text, recipe, progress)
    words = sum(int(part.gold.graph.has_head.sum()) for part in text)
    message = f"learned to parse from {counted(words, 'word')}"
    return Result(parser, [Diagnostic.note("trained", message), *diagnostics])


def cross_validate(
    project: Project,
    *,
    folds: int = defaults.PARSING_FOLDS,
    method: str = defaults.PARSING_METHODS[0],
    stack_on: OtherTreebank | None = None,
    features: Sequence[str] = (),
    epochs: int = defaults.PARSING_EPOCHS,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[CrossValidation]:
    """How well `train_parser` does on each stretch of a treebank, when trained on all the rest.

    Args:
        project: The gold trees.
        folds: Into how many stretches the text is cut.
        method: As in `train_parser`.
        stack_on: As in `train_parser`.
        features: As in `train_parser`.
        epochs: As in `train_parser`.
        execution: How the work runs. Training always happens in this process.

    >>> project = arcwise.Project.open("examples/english.conllu")
    >>> len(arcwise.workflows.cross_validate(project, folds=2, method="bayes").value.las)
    2
    """
    diagnostics: list[Diagnostic] = []
    recipe = _recipe(method, stack_on, features, epochs)
    text = _text(project, stack_on if recipe.reads_input else None, execution, diagnostics)
    with stage(execution, "training") as progress:
        return Result(cross_validated(text, recipe, folds, progress), diagnostics)


def _recipe(
    method: str, stack_on: OtherTreebank | None, features: Sequence[str], epochs: int
) -> Recipe:
    methods = stages_of(method)
    is_method = stack_on in defaults.PARSING_METHODS
    if isinstance(stack_on, str) and (is_method or not os.path.exists(stack_on)):
        methods = stages_of(stack_on, or_else="or give a parsed file") + methods
    formulas = [features] if isinstance(features, str) else list(features)
    recipe = Recipe(methods, formulas, epochs, reads_input=stack_on is not None and not is_method)
    recipe.require_sense()
    return recipe


def _text(
    project: Project,
    parsed: OtherTreebank | None,
    execution: Execution,
    diagnostics: list[Diagnostic],
) -> list[Sentences]:
    """The gold trees, and beside them those of the parsed treebank, if there is one."""
    shards = read_shards(project.corpus, execution, diagnostics)
    if parsed is None:
        return [
            Sentences(each.with_own_trees(), each.without_trees()) for each in map(Copies, shards)
        ]
    other = read_words(other_corpus(project, parsed), execution, diagnostics)
    gold = Words.joined(map(Words.of, shards))
    require_same_words(gold, other)
    if (other.head == NO_HEAD).all():
        raise ArcwiseError("the treebank to stack on has no trees")
    if (other.head == gold.head).all():
        raise ArcwiseError("the treebank to stack on has the gold trees; give a parser's output")
    text = []
    start = 0
    for copies in map(Copies, shards):
        rows = start + copies.words
        head = other.head.take(rows)
        given = copies.with_trees(
            np.where(head < 0, head, head - start), other.text["deprel"].take(rows)
        )
        text.append(Sentences(copies.with_own_trees(), given))
        start += len(rows)
    return text


def parse(
    project: Project,
    model: Parser | FilePath | None = None,
    *,
    trust: float = defaults.PARSING_TRUST,
    select: Names = (),
    ignore: Names = (),
    confidence: bool = False,
    detailed: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Rewriting]:
    """The same words with new trees. No file changes until the result is written.

    Args:
        project: The tagged words, with or without trees. If it was given rules, the trees obey
            their checks. The rules of its settings do not count.
        model: A parser, or its file. With none, the rules are the grammar.
        trust: What is added to the probability of each arc that the input has already. With 0 the
            input's trees count for nothing.
        select: The only checks to obey. A name may be a pattern such as `leaf-*`.
        ignore: Checks not to obey.
        confidence: Whether to write each arc's probability to MISC, as `ArcConfidence`.
        detailed: Whether to keep a record of each edit.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples/english.conllu", rules="ud")
    >>> model = arcwise.workflows.train_parser(project).value
    >>> parsed, _ = arcwise.workflows.parse(project, model).value.load()
    """
    require_trust(trust)
    if model is None and not project.named_rules:
        raise ArcwiseError("parsing needs a model, or rules, or both")
    if model is None and confidence:
        raise ArcwiseError("rules alone give no probabilities, so confidence needs a model")
    require_columns_to_write(
        project, ["head", "deprel", "misc"] if confidence else ["head", "deprel"]
    )
    diagnostics: list[Diagnostic] = []
    checks = _checks_to_obey(project, select, ignore, diagnostics, with_warnings=model is None)
    checks = _applying(checks, project, execution)
    parser = None if model is None else parser_of(project, model)
    work = Parsing(parser, checks, trust, confidence, detailed)
    results = one_pass(project.corpus, work.of_shard, execution, diagnostics)
    return Result(Rewriting(project, _outcomes(results, diagnostics), EditSummary()), diagnostics)


def require_columns_to_write(project: Project, columns: Sequence[str]) -> None:
    """Raises an error for a file that has no place for what a parser writes."""
    for source in project.corpus.sources:
        if missing := [column for column in columns if column not in source.columns]:
            cause = f"there is no column {missing[0].upper()} to write to"
            raise ReadError(source.name, None, f"{cause}; `arcwise convert --to conllu` adds it")


def parser_of(project: Project, model: Parser | FilePath) -> Parser:
    """The model. A file is read, and counts among the project's inputs."""
    if isinstance(model, Parser):
        return model
    project.files.add_inputs([os.fspath(model)])
    return Parser.load(model)


def _checks_to_obey(
    project: Project,
    select: Names,
    ignore: Names,
    diagnostics: list[Diagnostic],
    *,
    with_warnings: bool,
) -> list[Check]:
    if not project.named_rules:
        if select or ignore:
            raise ArcwiseError("there are no rules to select from or to ignore")
        return []
    rules = selected_rules(project, select, ignore)
    diagnostics += rules.diagnostics
    checks = about_arcs(
        check for check in rules.checks if with_warnings or check.severity == "error"
    )
    if not checks:
        kind = "check" if with_warnings else "error"
        raise ArcwiseError(f"there is nothing to obey: no {kind} here is about heads or relations")
    return checks


def _applying(checks: list[Check], project: Project, execution: Execution) -> list[Check]:
    """Those whose `if corpus has` is met. A pipe cannot be read twice, so there all are kept."""
    corpus = project.corpus
    unmet = {check.name: check for check in checks if awaits_corpus(check)}
    if not unmet or not (corpus.is_loaded or all(source.is_file for source in corpus.sources)):
        return checks
    for names in corpus.map(partial(applying_in, list(unmet.values())), in_this_process(execution)):
        unmet = {name: check for name, check in unmet.items() if name not in names}
        if not unmet:
            break
    return [check for check in checks if check.name not in unmet]


def _outcomes(
    results: Iterable[tuple[Outcome, list[Diagnostic]]], diagnostics: list[Diagnostic]
) -> Iterator[Outcome]:
    for outcome, warnings in results:
        diagnostics += [
            each for each in warnings if each != OTHER_SCHEME or each not in diagnostics
        ]
        yield outcome
