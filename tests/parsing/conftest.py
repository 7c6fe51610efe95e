import pytest
from made_up import ambiguous, bank, language

import arcwise


@pytest.fixture(scope="session")
def parser():
    return arcwise.train_parser(bank(language(1000, seed=1)))


@pytest.fixture(scope="session")
def unsure():
    """A parser that cannot tell what a phrase with `by` belongs to."""
    return arcwise.train_parser(bank(language(300, seed=1) + ambiguous(1500, seed=1)))
