"""What the commands that give a table of counts share: their options, and their output."""

import argparse
from typing import TYPE_CHECKING, Any

from arcwise.display.formats import TABLES, TEXT
from arcwise.shell.arguments import Options, Parser
from arcwise.shell.terminal import Output, tell
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    from arcwise.query.frequencies import Frequencies
    from arcwise.query.keyness import Keyness

# Each is also a keyword of `workflows.frequencies`, and an option of the shell's `.by`.
TABLE_SWITCHES = {
    "--row-shares": "give shares within each row, not of the whole table",
    "--rates": "give rates per 1,000 words",
    "--intervals": "give 95%% confidence intervals for shares and rates",
    "--rarest-first": "start from the rarest row",
}


def keyword_of(option: str) -> str:
    """`row_shares` for `--row-shares`."""
    return option.removeprefix("--").replace("-", "_")


def add_table_options(parser: Parser) -> None:
    group = parser.add_argument_group("tables")
    for switch, purpose in TABLE_SWITCHES.items():
        group.add_argument(switch, action="store_true", help=purpose)
    group.add_argument(
        "--beside",
        action="append",
        default=[],
        metavar="FORMULA",
        help="count this too, in columns of its own; repeatable",
    )
    group.add_argument(
        "--pick",
        action="append",
        metavar="VALUE",
        help="list the matches in this row of --by; repeat it for each key, and write _ for absent",
    )
    add_title(group)


def add_title(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--title", default="", metavar="TEXT", help="of a chart or a table's page")


def table_keywords(options: Options) -> dict[str, Any]:
    """The options that `workflows.frequencies` takes."""
    names = map(keyword_of, [*TABLE_SWITCHES, "--beside"])
    return {name: getattr(options, name) for name in names}


def asks_for_table(options: Options) -> bool:
    """Whether a query gives a table, and not its matches or their number."""
    given = [name for name in (*TABLE_SWITCHES, "--beside") if getattr(options, keyword_of(name))]
    if options.pick:
        if not options.by:
            raise ArcwiseError("--pick takes a row of a table, so it needs --by")
        if options.beside:
            raise ArcwiseError("--pick takes a row of one formula, so leave out --beside")
        return False
    if options.by:
        given.insert(0, "--by")
    if given and (options.count or options.show):
        other = "--count" if options.count else "--show"
        raise ArcwiseError(f"{given[0]} gives a table, and is not allowed with {other}")
    return bool(given)


def write_table(
    table: "Frequencies | Keyness",
    format: str,
    output: Output,
    title: str = "",
    limit: int | None = None,
) -> None:
    """Data formats have no place for the caption, so it goes to standard error."""
    from arcwise.query.table_output import table_bytes

    if format == TEXT:
        output.lines(table.lines(limit, output.colour))
        return
    chunks = table_bytes(table, format, title=title, limit=limit)
    output.data(chunks, is_safe=format not in TABLES)
    if format in TABLES:
        tell(table.caption)
