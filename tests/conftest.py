import io
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from support import EXAMPLES

from arcwise.shell.main import main

settings.register_profile(
    "default",
    deadline=None,
    max_examples=int(os.environ.get("HYPOTHESIS_EXAMPLES", 300)),
    derandomize="CI" in os.environ,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("default")


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("ARCWISE_CACHE_DIR", str(folder))
    return folder


@pytest.fixture
def shared():
    """Other people's treebanks, beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the real treebanks are not here")
    return folder


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr("arcwise.treebank.reading.sources.SHARD_BYTES", 600)
    monkeypatch.setattr("arcwise.treebank.reading.sources._PEEK_BYTES", 200)


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsysbinary, monkeypatch, tmp_path):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        return Ran(status, out.decode(), err.decode())

    return run


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    """An empty folder but for a copy of `examples/`, with the command on the path."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
