import pytest

from turtlebox.common.disk import (
    read_bytes,
    replacing,
    safe_file_name,
    windows_data_path,
    write_bytes,
)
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


def with_ledger(folder):
    folder.mkdir(parents=True)
    (folder / "ledger.sqlite3").write_bytes(b"orders")
    return folder


@pytest.fixture
def windows(tmp_path):
    """The usual folder, where Store Python redirects it, and the one in the home folder."""
    local = tmp_path / "AppData/Local"
    package = local / "Packages/PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0"
    return local / "Turtlebox", package / "LocalCache/Local/Turtlebox", tmp_path / "Turtlebox Data"


def test_store_python_starts_its_data_outside_appdata(tmp_path, windows):
    usual, _, safe = windows
    assert windows_data_path(usual, tmp_path, store_python=False) == usual
    assert windows_data_path(usual, tmp_path, store_python=True) == safe
    with_ledger(usual)  # Made by the exe, so not redirected.
    assert windows_data_path(usual, tmp_path, store_python=True) == usual


@pytest.mark.parametrize("store_python", [False, True])
def test_data_inside_store_pythons_package_is_found_and_moved_out(tmp_path, windows, store_python):
    usual, redirected, safe = windows
    with_ledger(redirected)
    for _ in range(2):
        assert windows_data_path(usual, tmp_path, store_python=store_python) == safe
    assert ((safe / "ledger.sqlite3").read_bytes(), redirected.exists()) == (b"orders", False)


def test_data_that_cannot_be_moved_is_used_in_place_and_never_displaces_other(tmp_path, windows):
    usual, redirected, safe = windows
    with_ledger(redirected)
    (safe / "something else").mkdir(parents=True)
    assert windows_data_path(usual, tmp_path, store_python=True) == redirected
    with_ledger(usual)
    assert windows_data_path(usual, tmp_path, store_python=False) == usual
