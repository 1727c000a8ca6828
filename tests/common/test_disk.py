import pytest

from turtlebox.common.disk import read_bytes, replacing, safe_file_name, write_bytes
from turtlebox.common.errors import BadInputError, StorageError


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("小玥 🐢", "小玥 🐢"),
        ("../a:b?", "_a_b_"),
        ("CON", "_CON"),
        ("nul.txt", "_nul.txt"),
        ("..", "_"),
    ],
)
def test_file_names_that_every_system_takes(text, name):
    assert safe_file_name(text) == name


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "kept"
    write_bytes(path, b"old")

    def fill_the_disk():
        with replacing(path) as draft:
            draft.write_bytes(b"half")
            raise OSError(28, "No space left on device")

    with pytest.raises(StorageError, match="the disk is full"):
        fill_the_disk()
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("kept", b"old")]


def test_reading_names_the_cause(tmp_path):
    (tmp_path / "big").write_bytes(bytes(1025))
    with pytest.raises(BadInputError, match="limit of 1 KiB"):
        read_bytes(tmp_path / "big", 1024)
    with pytest.raises(BadInputError, match="no such file"):
        read_bytes(tmp_path / "absent", 1024)
