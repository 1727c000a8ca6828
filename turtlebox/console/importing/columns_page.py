"""The page where the operator says which column holds what, to be remembered."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import GAP, MARGIN, button, column, label, row
from turtlebox.console.widgets.choice import Choice
from turtlebox.files.orders.layouts import Field, Header


class ColumnsPage(QWidget):
    """Shows names only, never cells, and offers no column that is about the recipient."""

    chosen = Signal(object, str)  # A Field with its column's name, or "" for none.
    forgotten = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes = {field: Choice(field.label) for field in Field}
        self.forget = button(tr("Forget my choices"), self.forgotten.emit)
        grid = QGridLayout()
        grid.setHorizontalSpacing(MARGIN)
        grid.setVerticalSpacing(GAP)
        for at, (field, box) in enumerate(self.boxes.items()):
            side, line = divmod(at, (len(Field) + 2) // 3)
            box.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.chosen.connect(partial(self.chosen.emit, field))
            grid.addWidget(label(field.label), line, side * 2)
            grid.addWidget(box, line, side * 2 + 1)
            grid.setColumnStretch(side * 2 + 1, 1)
        hint = tr(
            "Without a column for packs, they are the quantity times the number in the spec. "
            "Your choices are remembered for files with the same columns. "
            "Recipients' names, phones and addresses are never read."
        )
        layout = column(grid, label(hint, "muted", wrap=True), row(self.forget, None), None, gap=12)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)

    def fill(self, header: Header, *, remembered: bool) -> None:
        names = {"": tr("(no column)")} | {name: name for name in header.names.values()}
        for field, box in self.boxes.items():
            box.set_items(names, header.names.get(header.columns.get(field, -1), ""))
        self.forget.setEnabled(remembered)
