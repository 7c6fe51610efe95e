"""Query, check and repair dependency treebanks with modal logic.

`load` reads a treebank into memory. `Project` and `workflows` go through files as a stream, with
the settings and the baseline that the `arcwise` command uses.

>>> import arcwise
>>> bank = arcwise.load("examples")
>>> len(bank.query("VERB & <nsubj> PRON"))
12
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module


@cache
def _exports() -> tuple[Callable[[str], object], Callable[[], list[str]], list[str]]:
    """The names in `__init__.pyi` load on first use, so that `arcwise --help` waits for nothing."""
    import lazy_loader

    return lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    get_export, _, names = _exports()
    return names if name == "__all__" else get_export(name)


def __dir__() -> list[str]:
    return _exports()[2]
