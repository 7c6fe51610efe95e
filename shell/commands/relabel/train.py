"""`arcwise relabel train`."""

from arcwise.shell.arguments import Options, Parser, add_paths, add_reading, positive_number
from arcwise.shell.opening import local_execution, open_project
from arcwise.shell.terminal import output_to, tell_all
from arcwise.treebank import defaults


def declare(parser: Parser) -> None:
    """Train a labeller on gold trees.

    arcwise relabel train train.conllu -o labeller.json
    arcwise relabel train treebank/ --feature 'Number = head.Number' -o labeller.json
    """
    add_paths(parser)
    parser.add_argument(
        "--feature", action="append", metavar="FORMULA", help="a further feature; repeatable"
    )
    parser.add_argument("--templates", metavar="FILE", help="feature templates of your own")
    parser.add_argument(
        "--epochs",
        type=positive_number,
        default=defaults.EPOCHS,
        metavar="N",
        help="passes over the words (default: %(default)s)",
    )
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the file to write")
    add_reading(parser, streams=False)


def run(options: Options) -> int:
    from arcwise.workflows import train_labeller

    project = open_project(options)
    with output_to(project, options.output) as output:
        result = train_labeller(
            project,
            features=options.feature or (),
            templates=options.templates,
            epochs=options.epochs,
            execution=local_execution(options),
        )
        output.data([result.value.to_bytes()])
    tell_all(result.diagnostics)
    return 0
