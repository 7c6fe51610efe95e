"""The workflow that reads one of Grew's requests."""

import os

from arcwise.logic.language.errors import Text
from arcwise.logic.language.inputs import is_request_file
from arcwise.project import FilePath, Project
from arcwise.query.grew_query import GrewQuery
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.text_files import read_text
from arcwise.workflows.result import Result
from arcwise.workflows.rules_in_use import usable_rules


def grew_request(
    project: Project, request: FilePath, *, config: str = defaults.GREW_CONFIGS[0]
) -> Result[GrewQuery]:
    """A request as a query, which every workflow takes in place of a formula.

    Its `formula` is the translation. The workflows take the plain text of a request too.

    Args:
        project: The treebank, and the rules whose definitions keys may use.
        request: Its text; or its file, as a path or a name that ends in `.req`.
        config: With `sud`, `@` in a label starts the feature `deep`. With `ud` it is a character.

    >>> project = arcwise.Project.open("examples")
    >>> request = "pattern { V -[obj]-> O } without { V -[nsubj]-> * }"
    >>> arcwise.workflows.grew_request(project, request).value.formula
    'V: (<obj> O:* & !<nsubj>)'
    """
    if config not in defaults.GREW_CONFIGS:
        raise ArcwiseError(f"unknown config {config!r}: use {' or '.join(defaults.GREW_CONFIGS)}")
    if isinstance(request, str) and not is_request_file(request):
        text = Text(request)
    else:
        path = os.fspath(request)
        project.files.add_inputs([path])
        text = Text(read_text(path), path)
    rules = usable_rules(project)
    query = GrewQuery(text, project.corpus.columns, rules.defined, splits_deep=config == "sud")
    return Result(query, list(rules.diagnostics))
