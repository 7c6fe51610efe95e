"""Runs the shell's input, and holds the dot commands that explore and edit."""

import re
import warnings

from arcwise.display.drawings.cards import drawn
from arcwise.display.text import table
from arcwise.logic.language.ruleset import Rules
from arcwise.query.drawings import cards
from arcwise.query.explain import Explanation, locate, only_located, subject
from arcwise.query.hits import Hits, Query
from arcwise.query.output import DRAWINGS
from arcwise.shell.repl import file_commands  # noqa: F401 (it registers its commands)
from arcwise.shell.repl.registry import COMMANDS, command, file_to_write, words_of
from arcwise.shell.repl.session import Session, start_symbol
from arcwise.shell.terminal import output_to, tell
from arcwise.treebank.errors import ArcwiseError, ArcwiseWarning
from arcwise.treebank.formats import format_named_by
from arcwise.treebank.spelling import did_you_mean

_WITHOUT_DATA = (".help", ".load", ".rules", ".save", ".quit", ".more", ".page")
_INTRODUCTION = """\
Type a formula to find the words at which it holds. Tab completes.

  VERB & <nsubj> PRON & !<obj>                   a verb with a pronoun subject and no object
  VERB & <nsubj> s:* & <obj> o:* & o.id < s.id   an object before its subject
  & Tense=Past                                   narrow the last result

Statements are those of rule files, and .save keeps them.

  let nominal = NOUN | PROPN | PRON
  check one-object "{form} has two objects" never count(obj) > 1
  repair bare "A bare oblique" when x: deprel=obl & !<case> do set x.deprel = obl:unmarked
"""


def execute(session: Session, text: str) -> bool:
    """Runs one input. False if it failed; no error gets further."""
    warnings.simplefilter("ignore", ArcwiseWarning)  # The shell gives them in its own words.
    try:
        if dotted := re.match(r"\s*(\.\w*)(!?)(.*)", text, re.DOTALL):
            name, force, rest = dotted.groups()
            if name not in COMMANDS:
                raise ArcwiseError(
                    f"there is no command {name}{did_you_mean(name, COMMANDS) or '; see .help'}"
                )
            if name not in _WITHOUT_DATA:
                session.require_treebank()
            COMMANDS[name].run(session, rest.strip(), bool(force))
        elif text.strip() in ("help", "?", "quit", "exit"):
            return execute(session, ".quit" if text.strip() in ("quit", "exit") else ".help")
        elif start_symbol(text) == "rules":
            session.define(text)
        elif re.sub(r"(?m)^\s*#.*", "", text).strip():
            session.ask(text)
    except BrokenPipeError:
        raise
    except Exception as error:
        tell(
            str(error)
            if isinstance(error, ArcwiseError | OSError)
            else f"internal error: {error!r}",
            "error",
        )
        return False
    return True


def _place(session: Session, text: str, *, needs_word: bool = False) -> Hits:
    """A match by its number, or any word by its place."""
    if re.fullmatch(r"[0-9]{0,12}", text) and (session.matches is not None or not text):
        matches = session.last()
        number = int(text or 1 + session.page * session.page_size * (not session.listing))
        if not 1 <= number <= len(matches):
            raise ArcwiseError(f"there is no match {number}; the last is {len(matches):,}")
        return next(filter(len, matches[number - 1 : number].parts))
    return only_located(
        (locate(Query("*"), text, shard, needs_word=needs_word) for shard in session.bank.shards),
        text,
    )


@command("command")
def _help(session: Session, text: str, _: bool) -> None:
    """.help [COMMAND]
    Show the commands, or one with an example
    .help by
    """
    if not text:
        session.say(_INTRODUCTION)
        session.output.lines(
            table(
                [
                    ["command", "effect"],
                    *([c.usage, c.summary] for _, c in sorted(COMMANDS.items())),
                ],
                2,
                session.output.colour,
            )
        )
    elif found := COMMANDS.get(f".{text.lstrip('.')}"):
        session.say(
            found.usage, f"  {found.summary}.", f"  For example: {found.example or found.usage}"
        )
    else:
        raise ArcwiseError(f"there is no command {text}{did_you_mean(text, COMMANDS)}")


@command()
def _more(session: Session, *_: object) -> None:
    """.more
    Show the next page
    """
    session.turn_to(session.page + 1)


@command()
def _page(session: Session, text: str, _: bool) -> None:
    """.page N
    Show that page
    .page 1
    """
    if not text.isdecimal():
        raise ArcwiseError("give the page's number, as in .page 2")
    session.turn_to(int(text[:12]) - 1)


@command("formula")
def _where(session: Session, text: str, _: bool) -> None:
    """.where FORMULA
    Narrow the last result, as a leading & does
    .where Tense=Past
    """
    if not text:
        raise ArcwiseError("give a formula, as in .where Tense=Past")
    session.ask(f"& {text}")


@command("keys")
def _by(session: Session, text: str, _: bool) -> None:
    """.by KEY,...
    Group the last result
    .by lemma
    """
    session.list_out(session.last().by(text or "lemma").lines(colour=session.output.colour))


@command("file")
def _draw(session: Session, text: str, force: bool) -> None:
    """.draw [N | SENT_ID] [enhanced] [FILE]
    Draw it here, or as .svg, .tex or .html
    .draw 2 enhanced tree.svg
    """
    words = [word for word in words_of(text) if word != "enhanced"]
    kind = (
        format_named_by(words[-1], DRAWINGS)
        if words and re.search(r"\.(svg|tex|html?|png|pdf)$", words[-1])
        else "tree"
    )
    path = None if kind == "tree" else file_to_write(session, [words.pop()], force)
    if words[1:]:
        raise ArcwiseError(
            "give one match or sentence, and perhaps a file ending in .svg, .tex or .html"
        )
    place = " ".join(words)
    at = _place(session, place)
    found = cards(
        at, (), "enhanced" in words_of(text), at.query.text != "*" or at.sent_ids.texts() != [place]
    )
    with output_to(path) as output:
        (output if path else session.output).lines(
            drawn(found, kind, not path and session.output.colour, place)
        )
    session.say(*[f"wrote {path}"] * bool(path))


@command("formula")
def _explain(session: Session, text: str, _: bool) -> None:
    """.explain [N | ID:WORD] [FORMULA]
    Say why it holds there, or why not
    .explain en-01:3 VERB & !<obj>
    """
    place, formula = [*text.split(None, 1), "", ""][:2]
    at = _place(session, place, needs_word=True)
    query = (
        subject(formula, session.bank.columns, session.rules) if formula else session.last().query
    )
    session.output.lines(Explanation(Hits(query, at.shard, at.nodes)).lines(session.output.colour))


def _counts(session: Session, heading: str, ranked: list[tuple[str, int]]) -> None:
    rows = [[heading, "count"], *([value, f"{count:,}"] for value, count in ranked)]
    session.list_out(table(rows, 1, session.output.colour))


@command()
def _tags(session: Session, *_: object) -> None:
    """.tags
    List the parts of speech
    """
    _counts(session, "tag", session.bank.inventory.values("upos"))


@command()
def _relations(session: Session, *_: object) -> None:
    """.relations
    List the relations
    """
    _counts(session, "relation", session.bank.inventory.values("deprel"))


@command()
def _features(session: Session, *_: object) -> None:
    """.features
    List the features and their values
    """
    inventory = session.bank.inventory
    names = sorted(name for name, _ in inventory.keys("feats"))
    _counts(
        session,
        "feature",
        [(f"{n}={value}", count) for n in names for value, count in inventory.values(f"feats.{n}")],
    )


@command("keys")
def _stats(session: Session, text: str, _: bool) -> None:
    """.stats [KEY,...]
    Describe the treebank
    .stats sent.genre
    """
    session.list_out(
        session.bank.stats(*filter(None, [text]), rules=session.rules).lines(session.output.colour)
    )


def _chosen_rules(session: Session, text: str) -> Rules:
    """Rules of this session by name, or else packs and files."""
    words = words_of(text)
    return (
        session.rules.only(words)
        if all(word in session.rules.by_name for word in words)
        else Rules(*words)
    )


@command("rules")
def _check(session: Session, text: str, _: bool) -> None:
    """.check [RULE | PACK | FILE]...
    Run checks: by default your own, or else ud
    .check tree
    """
    session.check(_chosen_rules(session, text if text or session.rules.checks else "ud"))


@command("rules")
def _repair(session: Session, text: str, _: bool) -> None:
    """.repair [RULE | PACK | FILE]...
    Apply repairs in memory: by default your own
    .repair tidy
    """
    session.repair(_chosen_rules(session, text))


@command()
def _undo(session: Session, *_: object) -> None:
    """.undo
    Take back the last repair
    """
    session.undo()


@command()
def _rules(session: Session, *_: object) -> None:
    """.rules
    Show what has been defined
    """
    session.say(*session.statements.values() or ["nothing has been defined"])


@command()
def _quit(session: Session, _: str, force: bool) -> None:
    """.quit
    Leave; so does Ctrl-D
    """
    session.is_over = True
    session.drops_edits = force
