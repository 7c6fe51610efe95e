"""The dot commands that look at the treebank and at the last result."""

import re

from arcwise import workflows
from arcwise.display.formats import DRAWINGS, format_named_by
from arcwise.display.tables import Table
from arcwise.query.hits import Hits
from arcwise.query.inventory import Ranked
from arcwise.query.sorting import in_file_order
from arcwise.shell.repl.registry import Arguments, Takes, dot_command, file_to_write
from arcwise.shell.repl.session import Session
from arcwise.shell.terminal import output_to
from arcwise.treebank.errors import ArcwiseError
from arcwise.workflows.explaining import RULE_NAME

_NUMBER = re.compile(r"[0-9]{1,12}")
_ROWS = "rows="
_NAMES_A_PICTURE = re.compile(r"\.(svg|tex|html?|png|pdf)$")


@dot_command(needs_treebank=False)
def more(session: Session, _: Arguments) -> None:
    """.more
    Show the next page
    """
    session.pager.turn_to(session.pager.page + 1)


@dot_command(needs_treebank=False)
def page(session: Session, arguments: Arguments) -> None:
    """.page N
    Show that page
    .page 1
    """
    if not _NUMBER.fullmatch(arguments.text):
        raise ArcwiseError("give the page's number, as in .page 2")
    session.pager.turn_to(int(arguments.text) - 1)


@dot_command(Takes.FORMULA)
def where(session: Session, arguments: Arguments) -> None:
    """.where FORMULA
    Narrow the last result, as a leading & does
    .where Tense=Past
    """
    if not arguments.text:
        raise ArcwiseError("give a formula, as in .where Tense=Past")
    session.ask(f"& {arguments.text}")


@dot_command(Takes.KEYS)
def by(session: Session, arguments: Arguments) -> None:
    """.by KEY,...
    Group the last result
    .by lemma
    """
    keys = arguments.text or "lemma"
    result = workflows.frequencies(
        session.project, session.last(), keys, execution=session.execution
    )
    session.pager.show_lines(result.value.lines(colour=session.output.colour))
    session.report(result.diagnostics)


@dot_command(Takes.KEYS)
def sort(session: Session, arguments: Arguments) -> None:
    """.sort [KEY [desc],...]
    Sort the last result by keys, left or right
    .sort lemma, count(child) desc, right
    """
    if not arguments.text:
        session.matches = in_file_order(session.last())
        session.pager.show_matches(session.matches)
        return
    result = workflows.sort(
        session.project, session.last(), arguments.text, execution=session.execution
    )
    session.matches = result.value
    session.pager.show_matches(result.value)
    session.report(result.diagnostics)


@dot_command(Takes.FILE)
def draw(session: Session, arguments: Arguments) -> None:
    """.draw [N | ID] [enhanced] [rows=...] [FILE]
    Draw it here, or as .svg, .tex or .html
    .draw 2 enhanced rows=lemma,feats tree.svg
    """
    words = [word for word in arguments.words if word != "enhanced"]
    rows = [word.removeprefix(_ROWS) for word in words if word.startswith(_ROWS)]
    words = [word for word in words if not word.startswith(_ROWS)]
    path = None
    format = "tree"
    if words and _NAMES_A_PICTURE.search(words[-1]):
        format = format_named_by(words[-1], DRAWINGS)
        path = file_to_write(session, [words.pop()], arguments.is_forced)
    if len(words) > 1:
        raise ArcwiseError(
            "give one match or sentence, and perhaps rows=lemma,gloss (with no spaces) "
            "and a file ending in .svg, .tex or .html"
        )
    project = session.project
    result = workflows.draw(
        project,
        _place(session, "".join(words)),
        format=format,
        enhanced="enhanced" in arguments.words,
        rows=rows,
        colour=session.output.colour and path is None,
        execution=session.execution,
    )
    if path is None:
        session.output.lines([result.value])
    else:
        with output_to(project, path) as output:
            output.lines([result.value])
        session.say(f"wrote {path}")
    session.report(result.diagnostics)


@dot_command(Takes.FORMULA)
def explain(session: Session, arguments: Arguments) -> None:
    """.explain [N | ID:WORD] [FORMULA]
    Say why it holds there, or why not
    .explain en-01:3 VERB & !<obj>
    """
    place, formula = [*arguments.text.split(None, 1), "", ""][:2]
    at = _place(session, place)
    project = session.project
    rules = project.rules
    is_known = formula in rules.by_name or formula in rules.defined
    if RULE_NAME.fullmatch(formula) and not is_known:
        # It may be the name of a check in the settings' rules, or in the default pack.
        project = project.with_rules(None)
    subject = formula or session.last().source
    result = workflows.explain(project, subject, at, execution=session.execution)
    session.output.lines(result.value.lines(session.output.colour))
    session.report(result.diagnostics)


def _place(session: Session, text: str) -> str | Hits:
    """A match by its number, by default the first on the screen; or else the text, as a place."""
    if not text:
        number = session.pager.first_match + 1
    elif _NUMBER.fullmatch(text) and session.matches is not None:
        number = int(text)
    else:
        return text
    matches = session.last()
    if not 1 <= number <= len(matches):
        raise ArcwiseError(f"there is no match {number}; the last is {len(matches):,}")
    (hits,) = matches.take(range(number - 1, number)).parts
    return hits


@dot_command()
def tags(session: Session, _: Arguments) -> None:
    """.tags
    List the parts of speech
    """
    _show_counts(session, "tag", session.inventory.values("upos"))


@dot_command()
def relations(session: Session, _: Arguments) -> None:
    """.relations
    List the relations
    """
    _show_counts(session, "relation", session.inventory.values("deprel"))


@dot_command()
def features(session: Session, _: Arguments) -> None:
    """.features
    List the features and their values
    """
    inventory = session.inventory
    ranked = [
        (f"{name}={value}", count)
        for name, _ in sorted(inventory.keys("feats"))
        for value, count in inventory.values(f"feats.{name}")
    ]
    _show_counts(session, "feature", ranked)


def _show_counts(session: Session, heading: str, ranked: Ranked) -> None:
    rows = [[heading, "count"], *([value, f"{count:,}"] for value, count in ranked)]
    session.pager.show_lines(Table(rows).lines(session.output.colour))


@dot_command(Takes.KEYS)
def stats(session: Session, arguments: Arguments) -> None:
    """.stats [KEY,...]
    Describe the treebank
    .stats sent.genre
    """
    result = workflows.stats(session.project, by=arguments.text or (), execution=session.execution)
    session.pager.show_lines(result.value.lines(session.output.colour))
    session.report(result.diagnostics)


COMMANDS = (more, page, where, by, sort, draw, explain, tags, relations, features, stats)
