"""`arcwise explain`."""

import re
from argparse import Namespace
from functools import partial

from arcwise.logic.language.keywords import FACTS
from arcwise.logic.language.ruleset import Rules
from arcwise.query.explain import Explanation, locate, only_located, subject
from arcwise.shell.reading import open_corpus, read_through
from arcwise.shell.settings import apply_settings
from arcwise.shell.terminal import output_to


def run(options: Namespace) -> int:
    may_be_check = re.fullmatch(r"[\w.-]+", options.formula) and options.formula not in FACTS
    if may_be_check and not options.rules:
        apply_settings(options)
    corpus = open_corpus(options)
    rules = Rules(*options.rules or (["ud"] if may_be_check else []))
    rules.require(corpus.attributes)
    query = subject(options.formula, corpus.attributes, rules)
    at = only_located(read_through(corpus, partial(locate, query, options.at)), options.at)
    with output_to(options.output, corpus.paths) as output:
        output.lines(Explanation(at).lines(output.colour))
    return 0
