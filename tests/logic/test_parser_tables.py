"""The cache holds data, and nothing in it is run."""

import os
import pickle

import numpy as np
import pytest
from support import ROOT

from arcwise.logic.language.parser import parser
from arcwise.treebank.running import stored
from arcwise.treebank.running.cache import Cache


@pytest.fixture
def fresh_parser(tmp_path, monkeypatch):
    """Gets the parser as a new process would, with a cache of its own."""
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda name: str(tmp_path / name))
    return parser.__wrapped__


def test_the_cached_parser_is_the_built_one(fresh_parser, monkeypatch):
    built = fresh_parser()
    monkeypatch.setattr("arcwise.logic.language.parser.Lark", None)
    loaded = fresh_parser()
    for pack in (ROOT / "packs").glob("*.rules"):
        text = pack.read_text(encoding="utf-8")
        assert loaded.parse(text, "rules") == built.parse(text, "rules")


class MakesAFolder:
    def __reduce__(self):
        return os.mkdir, ("was-run",)


@pytest.mark.parametrize("entry", [pickle.dumps(MakesAFolder()), b"[]", b'{"data": 1}'])
def test_other_entries_are_passed_over(fresh_parser, tmp_path, monkeypatch, entry):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Cache, "get", lambda self, key: memoryview(entry))
    assert fresh_parser().parse("VERB", "query").data == "query"
    assert not (tmp_path / "was-run").exists()


def test_stored_arrays_cannot_hold_objects():
    entry = np.array([1, ord("O"), 1, 0], np.int64).tobytes()
    with pytest.raises(ValueError, match="OBJECT"):
        stored.unpack(memoryview(entry))
