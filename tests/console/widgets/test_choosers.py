import pytest
from PySide6.QtWidgets import QFileDialog

from turtlebox.console.widgets.choosers import file_to_save


@pytest.mark.parametrize("agrees", [False, True])
def test_an_added_suffix_replaces_no_file_unasked(qapp, monkeypatch, tmp_path, agrees):
    """The system's dialog asks before replacing only the name that it is given."""
    earlier, offered = tmp_path / "orders.csv", []
    earlier.write_text("last night")
    answers = iter([str(tmp_path / "orders"), str(earlier) if agrees else ""])

    def choose(parent, title, start, kinds):
        offered.append(start)
        return next(answers), kinds

    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    assert file_to_save(None, "Export", "new.csv", "CSV (*.csv)") == (earlier if agrees else None)
    assert offered[1:] == [str(earlier)]
