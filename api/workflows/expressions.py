"""The workflows for multiword expressions."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from arcwise.display.formats import TABLES, TAGGING_FORMATS, require_format
from arcwise.mwe import ranking
from arcwise.mwe.background import background_of
from arcwise.mwe.cupt import declared_once
from arcwise.mwe.index import LexiconIndex
from arcwise.mwe.learning import LexiconLearner
from arcwise.mwe.lexicon import Lexicon
from arcwise.mwe.scoring import Annotated, ExpressionScores, score_annotation
from arcwise.mwe.tagging import Tagged, Tagger, listing
from arcwise.project import FilePath, Project
from arcwise.query.hits import word_lists
from arcwise.query.search import Search, SearchRun
from arcwise.treebank import defaults
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.cancellation import run_cancellable
from arcwise.treebank.running.corpus import Corpus, LoadedCorpus
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution, in_this_process
from arcwise.treebank.shard import Shard
from arcwise.workflows.querying import searched
from arcwise.workflows.reading import OtherTreebank, one_pass, other_corpus, read_shards
from arcwise.workflows.result import Result
from arcwise.workflows.rules_in_use import usable_rules
from arcwise.workflows.studying import require_choice

if TYPE_CHECKING:
    import polars as pl


class Tagging:
    """What `tag_expressions` gives. Choose one of the methods, which does the work.

    Attributes:
        expressions: How many were found, once the work is done.
        words: How many were read.

    >>> project = arcwise.Project.open("examples/gaelic.conllu")
    >>> tagging = arcwise.workflows.tag_expressions(project, "examples/expressions.tsv").value
    >>> text = b"".join(tagging.chunks())
    >>> tagging.expressions, tagging.words
    (5, 53)
    """

    def __init__(
        self, project: Project, tagger: Tagger, lexicon: Lexicon, shards: Iterator[Tagged]
    ) -> None:
        self.expressions = 0
        self.words = 0
        self._project = project
        self._tagger = tagger
        self._lexicon = lexicon
        self._shards = shards

    def chunks(self) -> Iterator[bytes]:
        """The result in the format that was asked for, as a stream of bytes.

        >>> project = arcwise.Project.open("examples/gaelic.conllu")
        >>> lexicon = "examples/expressions.tsv"
        >>> tagging = arcwise.workflows.tag_expressions(project, lexicon, format="joined").value
        >>> "cù_an_iasgair" in b"".join(tagging.chunks()).decode()
        True
        """
        return self._tagger.written(self._parts(), self._lexicon)

    def load(self) -> Project:
        """For the format `cupt`: the project with the tagged treebank in memory.

        >>> project = arcwise.Project.open("examples/gaelic.conllu")
        >>> tagging = arcwise.workflows.tag_expressions(project, "examples/expressions.tsv").value
        >>> "parseme_mwe" in tagging.load().corpus.columns
        True
        """
        if self._tagger.format != "cupt":
            raise ArcwiseError("only the format cupt is a treebank")
        parts = list(self._parts())
        pieces = declared_once(piece for part in parts for piece in part)
        shards = (Shard([next(pieces) for _ in part]) for part in parts)
        corpus = LoadedCorpus.of_new_shards(shards, self._project.corpus.sources)
        return replace(self._project, corpus=corpus)

    def to_frame(self) -> "pl.DataFrame":
        """For the formats that are tables: a Polars frame with a row for each occurrence.

        >>> project = arcwise.Project.open("examples/gaelic.conllu")
        >>> lexicon = "examples/expressions.tsv"
        >>> len(arcwise.workflows.tag_expressions(project, lexicon, format="csv").value.to_frame())
        5
        """
        import polars as pl

        if self._tagger.format not in TABLES:
            raise ArcwiseError(f"only these formats are tables: {', '.join(TABLES)}")
        return pl.concat(listing(part, self._lexicon) for part in self._parts())

    def _parts(self) -> Iterator[Any]:
        for tagged in self._shards:
            self.expressions += tagged.expressions
            self.words += tagged.words
            yield tagged.result


def tag_expressions(
    project: Project,
    lexicon: Lexicon | FilePath,
    *,
    column: str = "",
    flexibility: str = defaults.FLEXIBILITY,
    longest: bool = False,
    format: str = "cupt",
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Tagging]:
    """Finds a lexicon's expressions.

    Args:
        project: The text, and the rules whose definitions slots and links may use.
        lexicon: A lexicon, or its file.
        column: In a file, the column of expressions. By default `expression`, or else `GA`.
        flexibility: In a file, that of the entries that give none.
        longest: Whether to keep only the longest of expressions that overlap.
        format: `cupt`, `factors`, `joined`, `tsv`, `csv`, `json` or `jsonl`.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples/gaelic.conllu")
    >>> tagging = arcwise.workflows.tag_expressions(project, "examples/expressions.tsv").value
    >>> with project.writing("tagged.cupt", is_treebank=True) as stream:
    ...     stream.writelines(tagging.chunks())
    """
    require_format(format, TAGGING_FORMATS)
    if not isinstance(lexicon, Lexicon):
        project.files.add_inputs([os.fspath(lexicon)])
        lexicon = Lexicon.read(lexicon, column=column, flexibility=flexibility)
    rules = usable_rules(project)
    index = LexiconIndex(lexicon, project.corpus.columns, rules.defined)
    project.files.add_inputs(index.files)
    diagnostics = [*rules.diagnostics, *(Diagnostic("lexicon", text) for text in index.warnings)]
    tagger = Tagger(index, format, longest)
    shards = one_pass(project.corpus, tagger.in_shard, execution, diagnostics)
    return Result(Tagging(project, tagger, lexicon, shards), diagnostics)


class LearnedLexicon(NamedTuple):
    lexicon: Lexicon
    cross_validation: ExpressionScores | None


def learn_lexicon(
    project: Project,
    *,
    min_precision: float = defaults.MIN_PRECISION,
    slots: bool = True,
    folds: int | None = None,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[LearnedLexicon]:
    """A `lexicon` learned from annotated expressions, and its scores in `cross_validation`.

    Args:
        project: Text with the column PARSEME:MWE, and rules that may redefine the links.
        min_precision: Entries that are right less often than this are dropped.
        slots: Whether to guess entries with a slot, which stand for expressions not yet seen.
        folds: Into how many parts cross-validation cuts the text. By default there is none.
        execution: How the work runs. Learning always happens in this process.

    >>> bank = arcwise.tag_expressions(arcwise.load("examples"), "examples/expressions.tsv")
    >>> len(arcwise.workflows.learn_lexicon(bank.project).value.lexicon)
    5
    """
    rules = usable_rules(project)
    diagnostics = list(rules.diagnostics)
    learner = LexiconLearner(min_precision, slots, rules.defined)

    def task(shards: list[Shard]) -> LearnedLexicon:
        lexicon = learner.learn(shards)
        if folds is None:
            return LearnedLexicon(lexicon, None)
        return LearnedLexicon(lexicon, learner.cross_validate(shards, folds))

    shards = read_shards(project.corpus, execution, diagnostics)
    return Result(run_cancellable(execution.cancellation, task, shards), diagnostics)


def score_expressions(
    project: Project, system: OtherTreebank, *, execution: Execution = DEFAULT_EXECUTION
) -> Result[ExpressionScores]:
    """PARSEME's expression and token measures, overall and by category.

    Args:
        project: The gold annotation.
        system: The system's, of the same words, as a path or a project.
        execution: How the work runs. Scoring always uses threads.

    >>> bank = arcwise.tag_expressions(arcwise.load("examples"), "examples/expressions.tsv")
    >>> arcwise.workflows.score_expressions(bank.project, bank.project).value.overall.token.f1
    100.0
    """
    diagnostics: list[Diagnostic] = []

    def annotation(corpus: Corpus) -> Annotated:
        parts = one_pass(corpus, Annotated.of, in_this_process(execution), diagnostics)
        return Annotated.joined(parts)

    other = other_corpus(project, system)
    return Result(score_annotation(annotation(project.corpus), annotation(other)), diagnostics)


def rank_expressions(
    project: Project,
    formula: str | None = None,
    *,
    by: str = defaults.RANKING_ATTRIBUTE,
    sort: str = defaults.RANKING_MEASURE,
    min_count: int = defaults.RANKING_MIN_COUNT,
    against: str = defaults.RANKING_BACKGROUND,
    execution: Execution = DEFAULT_EXECUTION,
) -> "Result[pl.DataFrame]":
    """Candidate expressions, best first: a frame with `expression`, `count`, `pmi` and `llr`.

    Args:
        project: The text, and the rules whose definitions and checks may be used.
        formula: The words that this formula names are counted, or those that the check of this
            name does. By default, neighbouring words apart from punctuation.
        by: The attribute that stands for a word.
        sort: `llr`, `pmi` or `count`.
        min_count: Only what occurs this often is listed.
        against: Where the formula asks for particular words, `corpus` scores them against all the
            words in the same pattern, and `matches` only against each other.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples/gaelic.conllu")
    >>> formula = "v: VERB & <obj> n: NOUN"
    >>> arcwise.workflows.rank_expressions(project, formula, min_count=1).value.row(0)[:2]
    ('faic bàta', 1)
    """
    rules = usable_rules(project)
    diagnostics = list(rules.diagnostics)
    query = ranking.pattern(formula, project.corpus.columns, rules)
    project.files.add_inputs(word_lists(query.written))
    keys = ranking.word_keys(query, by)
    require_choice("against", against, defaults.RANKING_BACKGROUNDS)
    background = background_of(query, keys[0].value) if against == "corpus" else None
    work = partial(ranking.tally_ways, keys=keys, background=background)
    # Only a formula that was typed can hold a slip.
    search = Search(query, work, keys if query.text else ())
    parts = searched(SearchRun(search, project.corpus, execution), project, diagnostics)
    return Result(ranking.ranked(parts, len(keys), sort, min_count), diagnostics)
