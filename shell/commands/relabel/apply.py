"""`arcwise relabel apply`."""

from arcwise.shell.arguments import Options, Parser, add_output, add_paths, add_reading
from arcwise.shell.opening import open_project, streaming_execution
from arcwise.shell.terminal import output_to, tell, tell_all
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError


def declare(parser: Parser) -> None:
    """Label trees with a model, leaving the heads as they are.

    arcwise relabel apply parsed.conllu --model labeller.json -o relabelled.conllu
    """
    add_paths(parser)
    parser.add_argument(
        "--model", required=True, metavar="MODEL", help="a file from `relabel train`"
    )
    parser.add_argument(
        "--trust",
        type=float,
        default=defaults.TRUST,
        metavar="X",
        help="how much the input's own labels count; 0 ignores them (default: %(default)s)",
    )
    parser.add_argument("-i", "--in-place", action="store_true", help="replace the files")
    add_output(parser)
    add_reading(parser)


def run(options: Options) -> int:
    from arcwise.workflows import relabel

    if options.in_place and options.output:
        raise ArcwiseError("--in-place does not go with --output")
    project = open_project(options)
    execution = streaming_execution(options, project, writes_as_it_goes=not options.in_place)
    result = relabel(project, options.model, trust=options.trust, execution=execution)
    rewriting = result.value
    if options.in_place:
        rewriting.write_in_place()
    else:
        with output_to(project, options.output, is_rewrite=True, is_only_result=True) as output:
            output.data(rewriting.chunks(options.output or ""))
    tell(rewriting.summary.words_changed)
    tell_all(result.diagnostics)
    return 0
