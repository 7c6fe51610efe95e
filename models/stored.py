"""The parts that the files of models have in common. Such a file is JSON, and never a pickle."""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from arcwise.treebank.arrays import Ints
from arcwise.treebank.errors import ArcwiseError, ReadError


def model_bytes(content: dict[str, Any]) -> bytes:
    return json.dumps(content, indent=1).encode() + b"\n"


@contextmanager
def reporting_damage(file: str) -> Iterator[None]:
    """Whatever is wrong with the content of a model becomes an error that names its file."""
    try:
        yield
    except (LookupError, TypeError, ValueError, zlib.error, ArcwiseError) as error:
        raise ReadError(file, None, f"the model is damaged: {error}") from None


def encode_array(array: Ints, dtype: str) -> str:
    return base64.b64encode(zlib.compress(array.astype(dtype).tobytes())).decode()


def decode_array(text: str, dtype: str) -> Ints:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype)


def list_of_texts(value: Any) -> list[str]:
    if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
        raise TypeError("expected a list of texts")
    return value
