import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ENGLISH

import arcwise

FORMULA = "lemma=ferry | <E:nsubj> Number=Plur"


@pytest.fixture
def large(tmp_path):
    path = tmp_path / "large.conllu"
    path.write_bytes(ENGLISH.read_bytes() * 200)
    return path


def count(path, **options):
    return len(arcwise.load(path, **options).query(FORMULA))


def test_second_read_parses_nothing(large, monkeypatch):
    expected = count(large)
    monkeypatch.setattr("arcwise.treebank.shard.Lines", None)
    assert count(large) == expected > 0


def test_edit_with_same_size_and_time(large):
    before, status = count(large), large.stat()
    large.write_bytes(large.read_bytes().replace(b"\tferry\tNOUN", b"\tberry\tNOUN", 1))
    os.utime(large, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert count(large) == before - 1


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-9], lambda data: data[:-40] + b"\1" * 40]
)
def test_damage_costs_only_time(large, cache_folder, damage):
    expected, entries = count(large), list(cache_folder.iterdir())
    assert entries
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    assert count(large) == expected


def test_unwritable_folder(large, monkeypatch):
    monkeypatch.setenv("ARCWISE_CACHE_DIR", str(large / "below-a-file"))
    assert count(large) == count(large, cache=False)


def test_concurrent_writers(large):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(count, [large] * 8)) == {count(large, cache=False)}


def test_size_is_bounded(large, cache_folder, monkeypatch):
    monkeypatch.setenv("ARCWISE_CACHE_MB", "1")
    (cache_folder / "not-ours").write_text("kept")
    for _ in range(4):
        large.write_bytes(large.read_bytes() + b"\n")
        count(large)
    assert 500_000 < sum(entry.stat().st_size for entry in cache_folder.iterdir()) <= 2**20 + 4
    assert (cache_folder / "not-ours").exists()


def test_nothing_is_kept_unasked_or_for_small_files_or_pipes(cli, large, cache_folder):
    assert cli("query", "-c", "VERB", large, "--no-cache").status == 0
    assert cli("query", "-c", "VERB", ENGLISH).status == 0
    assert cli("query", "-c", "VERB", stdin=large.read_bytes()).status == 0
    assert not list(cache_folder.iterdir())
