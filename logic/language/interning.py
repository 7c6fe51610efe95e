"""Makes equal values one object, so that they compare and hash in one step."""

import threading
from dataclasses import dataclass
from typing import Any, dataclass_transform
from weakref import WeakValueDictionary

_instances: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_lock = threading.RLock()


@dataclass_transform(frozen_default=True, eq_default=False)
class Interned(type):
    """The metaclass of frozen dataclasses that have one instance for each tuple of `values`."""

    def __init__(cls, *definition: Any) -> None:
        super().__init__(*definition)
        dataclass(frozen=True, eq=False, repr=False)(cls)  # type: ignore[arg-type]

    def __call__(cls, *values: Any, **named: Any) -> Any:
        instance = super().__call__(*values, **named)
        with _lock:
            return _instances.setdefault((cls, *instance.values), instance)
