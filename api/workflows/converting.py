"""The workflow that changes a treebank's format."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from arcwise.display.text import counted
from arcwise.logic.language.rules import Repair
from arcwise.project import Project
from arcwise.repair.editor import Editor
from arcwise.repair.outcome import Outcome
from arcwise.repair.seams import repaired
from arcwise.settings import split_names
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution
from arcwise.treebank.shard import Shard
from arcwise.treebank.writing.layouts import choose_target
from arcwise.treebank.writing.recasting import Target, recast
from arcwise.workflows.reading import one_pass
from arcwise.workflows.result import Result
from arcwise.workflows.rules_in_use import Names, nothing_to_run, usable_rules

# Matches that were passed over, by rule and reason.
_Skips = Counter[tuple[str, str]]


def convert(
    project: Project,
    *,
    to: str | None = None,
    file_name: str = "",
    columns: Names = (),
    drop: Names = (),
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Iterator[bytes]]:
    """The treebank in another format, as a stream of bytes. Nothing is lost unasked.

    Args:
        project: The treebank. If rules were named, their repairs run on the way. Those of the
            settings do not, since a change of format should not change trees by surprise.
        to: `conllu`, `conllx`, `cupt` or `conllup`. By default, what `file_name` asks for.
        file_name: The name that the result will have, if any.
        columns: Write CoNLL-U Plus with these columns.
        drop: What may be lost: columns, `comments`, `ranges` or `empty-nodes`. Anything else that
            the format cannot hold raises `ReadError`.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples/gaelic.conllu")
    >>> next(arcwise.workflows.convert(project, to="cupt").value).splitlines()[0]
    b'# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE'
    """
    target, first_line = choose_target(
        project.corpus.layouts, file_name, to, split_names(columns), split_names(drop)
    )
    repairs: list[Repair] = []
    diagnostics: list[Diagnostic] = []
    if project.named_rules:
        rules = usable_rules(project)
        repairs = rules.repairs
        diagnostics += rules.diagnostics
        if not repairs:
            raise nothing_to_run("repair", rules)

    def chunks() -> Iterator[bytes]:
        # The first line waits for the first shard, so that a refusal there leaves no output.
        opening = first_line
        all_skips: _Skips = Counter()
        each_shard = partial(one_pass, project.corpus, execution=execution, diagnostics=diagnostics)
        for data, skips in repaired(each_shard, repairs, partial(_converted, target)):
            all_skips += skips
            yield opening + data
            opening = b""
        for (rule, reason), count in all_skips.items():
            message = f"{rule} passed over {counted(count, 'word')}: {reason}"
            diagnostics.append(Diagnostic("passed-over", message))

    return Result(chunks(), diagnostics)


def _converted(target: Target, editor: Editor) -> tuple[bytes, _Skips]:
    shard = editor.shard
    if not editor.edits and not editor.skipped():
        return recast(shard, target), Counter()
    outcome = Outcome.of(editor, detailed=False)
    if outcome.changed:
        starts = shard.origins.starts
        shard = Shard(outcome.pieces)
        shard.origins.starts = starts
    return recast(shard, target), outcome.skips
