import pytest

from turtlebox.console.widgets.style import apply_style, tones
from turtlebox.console.widgets.table import Heading, ListTable


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_the_current_cell_is_flat_in_the_tone_of_a_chosen_row(qapp, qtbot, scheme):
    apply_style(qapp, scheme)
    table = ListTable("Orders", "")
    qtbot.addWidget(table)
    table.fill([Heading("Buyer", 10, str)], ["", ""])
    with qtbot.waitActive(table):
        table.show()
        table.activateWindow()
    table.setFocus()

    cell = table.viewport().grab(table.visualRect(table.currentIndex())).toImage()

    down = {cell.pixelColor(cell.width() // 2, y).name() for y in range(cell.height())}
    assert down == {tones().accent_soft}
