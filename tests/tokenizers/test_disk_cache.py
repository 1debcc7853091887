import pytest

from promptsize.tokenizers import Tokenizer, by_name, count_cache, disk_cache
from promptsize.tokenizers.formulas import ByBytes

TEXTS = [f"{number:03} {'x' * 63}" for number in range(100)]  # 67 bytes: 20 tokens each


class Refusing(ByBytes):
    def weigh(self, texts):
        raise LookupError("not in the cache")

    ruler = weigh


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PROMPTSIZE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def run(engine=ByBytes, name="bytes", texts=TEXTS):
    tokenizer = Tokenizer(name, False, engine)
    with count_cache():
        tokenizer.prepare(texts)
        for tally in map(tokenizer.tally, texts):
            assert (tally.total, tally.before(33)) == (20, 10)


def test_a_second_run_counts_and_writes_nothing(folder):
    run()
    written = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    run(Refusing)
    assert written == {path: path.stat().st_mtime_ns for path in folder.iterdir()}


@pytest.mark.parametrize(
    "change",
    [
        {"texts": [TEXTS[0].upper()]},
        {"name": "other"},
        {"engine": type("Newer", (Refusing,), {"version": "2"})},
    ],
)
def test_content_tokenizer_and_version_are_the_key(change):
    run()
    with pytest.raises(LookupError):
        run(**{"engine": Refusing} | change)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-7],
        lambda data: data + data,
        lambda data: data.replace(b"\x14\0\0\0", b"\x15\0\0\0"),  # 20 becomes 21
    ],
)
def test_damage_changes_no_result_and_is_repaired(folder, damage):
    run()
    for path in folder.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    run()
    run(Refusing)


def test_a_folder_that_cannot_be_written_changes_no_result(folder):
    folder.write_text("a file in the way")
    run()
    assert folder.read_text() == "a file in the way"


def test_overlapping_runs_change_no_result():
    tokenizer = Tokenizer("bytes", False, ByBytes)
    with count_cache():
        tokenizer.count(TEXTS[0])
        run()
        tokenizer.count(TEXTS[1])
    run()


def test_the_oldest_entries_make_room(folder, monkeypatch):
    monkeypatch.setattr(disk_cache, "COUNTS_PER_FILE", 4)
    run()
    assert sum(path.stat().st_size for path in folder.iterdir()) < 16 * 130
    run(Refusing, texts=TEXTS[-2:])
    with pytest.raises(LookupError):
        run(Refusing, texts=TEXTS[:5])


def test_nothing_is_saved_unless_asked(folder):
    by_name("estimate").count("hello")
    assert not folder.exists()
