"""Every public name says what its arguments are, and has an example that runs."""

import doctest
import inspect
import re

import pytest

import arcwise
from arcwise.query.inventory import Inventory

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
# Users choose an executor, but only workflows call it.
FOR_WORKFLOWS = {"Threads.map", "Cluster.map"}


def public_things():
    yield "arcwise", arcwise
    exported = [(name, getattr(arcwise, name)) for name in arcwise.__all__]
    exported += [
        (f"workflows.{n}", getattr(arcwise.workflows, n)) for n in arcwise.workflows.__all__
    ]
    for name, thing in [*exported, ("Inventory", Inventory)]:
        yield name, thing
        if inspect.isclass(thing):
            fields = {*getattr(thing, "_fields", ()), *getattr(thing, "__dataclass_fields__", ())}
            for member in vars(thing).keys() - fields - {"is_local"}:
                if not member.startswith("_") and f"{name}.{member}" not in FOR_WORKFLOWS:
                    yield f"{name}.{member}", getattr(thing, member)


THINGS = dict(sorted(public_things()))


@pytest.mark.parametrize("name", THINGS)
def test_docstring(name, beside_examples):
    thing = THINGS[name]
    assert thing.__doc__
    text = inspect.cleandoc(thing.__doc__)
    is_function = inspect.isfunction(thing) or inspect.ismethod(thing)
    if is_function:
        arguments = set(inspect.signature(thing).parameters) - {"self"}
        assert set(re.findall(r"(?m)^    (\w+): ", text)) == arguments
    if is_function or inspect.isclass(thing) or inspect.ismodule(thing):
        example = doctest.DocTestParser().get_doctest(text, {"arcwise": arcwise}, name, None, 0)
        assert example.examples
        assert not doctest.DocTestRunner(optionflags=FLAGS).run(example).failed
