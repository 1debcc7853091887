import pytest

from promptsize import PromptsizeError
from promptsize.base.writing import Write, write_all


@pytest.mark.parametrize(
    ("last", "error"),
    [
        (("c", b"what was read", b"new"), PromptsizeError),
        (("c", None, b"new"), PromptsizeError),
        (("absent/d", None, b"new"), FileNotFoundError),
    ],
)
def test_if_one_file_cant_be_written_none_is(workspace, last, error):
    folder = workspace.write({"a": "old", "c": "saved meanwhile"}).folder
    writes = [("a", b"old", b"new"), ("b", None, b"new"), last]
    with pytest.raises(error):
        write_all([Write(folder / name, old, new) for name, old, new in writes])
    found = {path.name: path.read_text() for path in folder.iterdir()}
    assert found == {"a": "old", "c": "saved meanwhile"}
