"""Makes equal values one object, so that they compare and hash in one step."""

import threading
from typing import Any, dataclass_transform
from weakref import WeakValueDictionary

_instances: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_lock = threading.RLock()


@dataclass_transform(frozen_default=True, eq_default=False)
class Interned(type):
    """The metaclass of records that have one instance for each tuple of values.

    A class lists its fields as a dataclass does. It is not made one, since generating the methods
    of some forty dataclasses would add a twentieth to the time of a small query.
    """

    __match_args__: tuple[str, ...]

    def __init__(cls, *definition: Any) -> None:
        super().__init__(*definition)
        inherited = getattr(cls, "__match_args__", ())
        own = [name for name in cls.__annotations__ if not name.startswith("_")]
        cls.__match_args__ = (*inherited, *own)  # type: ignore[misc]

    def __call__(cls, *values: Any, **named: Any) -> Any:
        fields = cls.__match_args__
        for field in fields[len(values) :]:
            value = named.pop(field) if field in named else getattr(cls, field)
            values = (*values, value)
        if named:
            raise TypeError(f"{cls.__name__} has no further field {', '.join(named)}")
        instance = super().__call__()
        vars(instance).update(zip(fields, values, strict=True))
        with _lock:
            return _instances.setdefault((cls, *values), instance)
