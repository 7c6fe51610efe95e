"""What the workflows share in using a project's rules: definitions for formulas, and selections."""

from collections.abc import Iterable, Sequence
from fnmatch import filter as names_matching
from typing import NamedTuple

from arcwise.logic.language.atoms import require_columns
from arcwise.logic.language.builder import Key
from arcwise.logic.language.errors import Text
from arcwise.logic.language.inputs import is_grew_request
from arcwise.logic.language.packs import may_define
from arcwise.logic.language.ruleset import Rules
from arcwise.project import Project
from arcwise.query.hits import Query, word_lists
from arcwise.settings import split_names
from arcwise.treebank.defaults import SETTINGS_FILE
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError

Names = str | Iterable[str]


class Question(NamedTuple):
    """A formula and its keys, and the diagnostics of the rules that they were read with."""

    query: Query
    keys: list[Key]
    diagnostics: list[Diagnostic]


def usable_rules(project: Project) -> Rules:
    """The project's rules, once it is clear that its files have the columns that they name."""
    if project.corpus.columns:
        require_columns(project.rules.extra_columns, project.corpus.columns)
    return project.rules


def rules_for(project: Project, text: str) -> Rules:
    """The rules whose definitions a text may use. Those of the settings are read only if needed."""
    if project.named_rules or may_define(project.settings.rules, text):
        return usable_rules(project)
    return Rules()


def parse_question(
    project: Project,
    formula: str | Query,
    keys: str | Sequence[str] = (),
    empty_nodes: bool = False,
    every_way: bool = False,
) -> Question:
    """Reads a formula, or a Grew request, and keys. A `Query` is taken as it is."""
    key_texts = [keys] if isinstance(keys, str) else keys
    diagnostics = []
    if isinstance(formula, Query):
        query = formula
    else:
        rules = rules_for(project, " ".join([formula, *key_texts]))
        columns = project.corpus.columns
        if is_grew_request(formula):
            from arcwise.query.grew_query import GrewQuery

            query = GrewQuery(Text(formula), columns, rules.defined)
        else:
            query = Query(
                formula, columns, rules.defined, empty_nodes=empty_nodes, every_way=every_way
            )
        diagnostics += rules.diagnostics
    parsed_keys = query.keys(key_texts)
    project.files.add_inputs(word_lists(query.written, *(key.value for key in parsed_keys)))
    return Question(query.showing(parsed_keys), parsed_keys, diagnostics)


def selected_rules(
    project: Project, select: Names, ignore: Names, also: Iterable[str] = ()
) -> Rules:
    """The project's rules, narrowed by the caller and by the settings.

    The caller's `select` takes the place of the settings', and its `ignore` adds to theirs.
    """
    rules = usable_rules(project)
    settings = project.settings
    selected = split_names(select)
    ignored = split_names(ignore)
    if project.named_rules:
        # The settings speak of their own rules, which these need not be.
        known = [*rules.by_name, *rules.groups, *also]
        ignored += [pattern for pattern in settings.ignore if names_matching(known, pattern)]
    else:
        selected = selected or list(settings.select)
        ignored += settings.ignore
    return rules.only(selected, ignored, also)


def nothing_to_run(kind: str, rules: Rules) -> ArcwiseError:
    """Running no `check`, or no `repair`, must not pass for success."""
    if kind == "repair" and rules.groups and not rules.schedule:
        name = next(reversed(rules.groups))
        return ArcwiseError(f"there is no repair to run: no group is run; add a line `run {name}`")
    if rules.switched_off:
        return ArcwiseError(f"there is no {kind} to run: every one is left out by select or ignore")
    return ArcwiseError(f"there is no {kind} to run: these rules have none")


def require_one_settings_file(project: Project) -> None:
    if project.settings.is_ambiguous:
        raise ArcwiseError(
            f"these paths belong to projects with different {SETTINGS_FILE} files; "
            "take them separately"
        )
