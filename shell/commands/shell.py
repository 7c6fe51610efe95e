"""`arcwise shell`."""

import io
import sys
from functools import partial

from arcwise.shell.arguments import Options, Parser, add_reading, add_rules
from arcwise.shell.opening import local_execution, open_project
from arcwise.shell.terminal import standard_output


def declare(parser: Parser) -> None:
    """Explore treebanks interactively, or run a script from standard input.

    arcwise shell treebank/
    echo 'VERB & <obj>' | arcwise shell treebank/
    """
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders")
    add_rules(parser, "make its definitions and rules available")
    parser.add_argument("--vi", action="store_true", help="vi keys instead of emacs keys")
    add_reading(parser, streams=False)


def run(options: Options) -> int:
    from arcwise.shell.repl.script import run_script
    from arcwise.shell.repl.session import Session

    opener = partial(open_project, options)
    session = Session(opener, options.rules or (), local_execution(options), standard_output())
    session.start(options.paths)
    if not sys.stdin.isatty():
        lines = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace")
        return 0 if run_script(session, lines) else 2

    from arcwise.shell.repl.prompt import interact

    interact(session, vi_keys=options.vi)
    return 0
