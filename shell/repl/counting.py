"""The dot commands that count the last result, and go from a table back to its matches."""

import re
import secrets
from collections.abc import Collection
from typing import Any

from arcwise import workflows
from arcwise.logic.language.key_lists import split_keys
from arcwise.query.choices import ChoiceQuery, as_formula
from arcwise.query.held_matches import HeldMatches, origin
from arcwise.query.hits import Query
from arcwise.query.rows import typed_value
from arcwise.shell.repl.registry import Arguments, Takes, dot_command
from arcwise.shell.repl.session import Session
from arcwise.shell.tables import TABLE_SWITCHES, keyword_of
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.spelling import did_you_mean

# Quoted texts and regular expressions are passed over, since an option may be spelt within them.
_OPTION = re.compile(r'"(?:\\.|[^"\\])*"|~\s*/(?:\\.|[^/\\])*/|(?<!\S)(--[a-z-]+)(?!\S)')
_NUMBER = re.compile(r"[0-9]{1,12}")


def _with_options(text: str, known: Collection[str]) -> tuple[str, list[tuple[str, str]]]:
    """The text before the first option, and each option with the text after it."""
    found = [match for match in _OPTION.finditer(text) if match[1]]
    ends = [*(match.start() for match in found), len(text)]
    options = []
    for match, end in zip(found, ends[1:], strict=True):
        if match[1] not in known:
            hint = did_you_mean(match[1], known) or f"; use {', '.join(known)}"
            raise ArcwiseError(f"there is no option {match[1]}{hint}")
        options.append((match[1], text[match.end() : end].strip()))
    return text[: ends[0]].strip(), options


@dot_command(Takes.KEYS)
def by(session: Session, arguments: Arguments) -> None:
    """.by KEY,... [OPTION]...
    Group the last result
    .by sent.genre,Tense --row-shares --rates --intervals --rarest-first --beside AUX
    """
    keys, options = _with_options(arguments.text, [*TABLE_SWITCHES, "--beside"])
    keywords: dict[str, Any] = {"beside": []}
    for option, rest in options:
        if option == "--beside":
            keywords["beside"].append(rest)
        elif rest:
            raise ArcwiseError(f"nothing can follow {option}; put the keys first")
        else:
            keywords[keyword_of(option)] = True
    chosen = [keys] if keys else []
    if not (chosen or keywords["beside"] or "rates" in keywords):
        chosen = ["lemma"]
    matches = session.last()
    result = workflows.frequencies(
        session.project, matches, chosen, execution=session.execution, **keywords
    )
    session.show_table(result.value, chosen)
    session.report(result.diagnostics)


@dot_command()
def pick(session: Session, arguments: Arguments) -> None:
    """.pick VALUE...
    List the matches in a row of the last .by
    .pick Past
    """
    words = arguments.words
    table = session.last_table
    if words and table and table.keys and len(split_keys(", ".join(table.keys))) == 1:
        # The one value may have spaces, as `O << V` does.
        words = [" ".join(words)]
    session.pick([typed_value(word) for word in words])


@dot_command()
def sample(session: Session, arguments: Arguments) -> None:
    """.sample N [SEED]
    Keep N of the last result, at random
    .sample 5
    """
    words = arguments.words
    if not (1 <= len(words) <= 2 and all(map(_NUMBER.fullmatch, words))):
        raise ArcwiseError("give the sample's size, and perhaps a seed, as in .sample 20")
    # With a seed, the sample stays the same when an edit has the question asked again.
    seed = int(words[1]) if len(words) == 2 else secrets.randbits(32)
    session.sample(int(words[0]), seed)


@dot_command()
def _all(session: Session, arguments: Arguments) -> None:
    """.all [on | off]
    Take each way of a formula, not each word
    .all off
    """
    if arguments.text not in ("", "on", "off"):
        raise ArcwiseError("write .all, or .all off")
    session.take_every_way(arguments.text != "off")


@dot_command(Takes.FILE)
def keyness(session: Session, arguments: Arguments) -> None:
    """.keyness PATH... [OPTION]...
    Compare the last formula with another corpus
    .keyness examples/gaelic.conllu --by upos --among matches --sort log_ratio --min-count 2
    """
    text, options = _with_options(arguments.text, ["--by", "--among", "--sort", "--min-count"])
    paths = arguments._replace(text=text).words
    if not paths:
        raise ArcwiseError("name the reference corpus, as in .keyness written/ --by lemma")
    keywords: dict[str, Any] = {keyword_of(option): rest for option, rest in options}
    if "min_count" in keywords:
        if not _NUMBER.fullmatch(keywords["min_count"]):
            raise ArcwiseError("--min-count takes a whole number")
        keywords["min_count"] = int(keywords["min_count"])
    formula = _for_any_treebank(session.last())
    reference = session.opened(paths)
    # A later .export has to spare the reference too.
    session.history.project.files.add_inputs(reference.files.inputs)
    result = workflows.keyness(
        session.project, reference, formula, execution=session.execution, **keywords
    )
    session.show_table(result.value, [])
    session.report(result.diagnostics)


def _for_any_treebank(matches: HeldMatches) -> Query:
    """A narrowed result is tied to this treebank, but its formula can be asked of any."""
    source = matches.source
    if source is origin(source) and not isinstance(source, ChoiceQuery):
        return source
    return as_formula(source)


COMMANDS = (by, pick, sample, _all, keyness)
