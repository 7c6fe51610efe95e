"""What the commands that apply a model to a treebank have in common."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from arcwise.shell.arguments import Options, Parser, add_output, add_reading
from arcwise.shell.opening import open_project, streaming_execution
from arcwise.shell.terminal import output_to, tell, tell_all
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    from arcwise.workflows.result import Result
    from arcwise.workflows.rewriting import Rewriting


def add_destination(parser: Parser) -> None:
    parser.add_argument("-i", "--in-place", action="store_true", help="replace the files")
    add_output(parser)
    add_reading(parser)


def apply_model(options: Options, workflow: Callable[..., "Result[Rewriting]"]) -> int:
    """Runs a workflow that takes a model and a trust, and writes the treebank that it gives."""
    if options.in_place and options.output:
        raise ArcwiseError("--in-place does not go with --output")
    project = open_project(options)
    execution = streaming_execution(options, project, writes_as_it_goes=not options.in_place)
    result = workflow(project, options.model, trust=options.trust, execution=execution)
    rewriting = result.value
    if options.in_place:
        rewriting.write_in_place()
    else:
        with output_to(project, options.output, is_rewrite=True, is_only_result=True) as output:
            output.data(rewriting.chunks(options.output or ""))
    tell(rewriting.summary.words_changed)
    tell_all(result.diagnostics)
    return 0
