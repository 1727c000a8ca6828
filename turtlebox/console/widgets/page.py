"""The parts that the console's pages are made of."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from turtlebox.console.widgets.basic import CENTRE, MARGIN, SPACE, Item, column, label, row
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.game.rules import CLASSIC

_TURTLE_SIZE = QSize(72, 72)


class Page(QWidget):
    """One of the console's four pages. It is built when first shown, and in each language."""

    def fill(self, *items: Item) -> None:
        """Lay the items out from top to bottom, within the margins that all pages have."""
        self.setLayout(column(*items, gap=SPACE, margins=(SPACE, SPACE, SPACE, 0)))

    def reveal(self, target: str) -> None:
        """Go to the part of the page that `Host.show_page` names."""

    def place(self) -> str:
        """The target that leads back to what is shown, once the page has been built again."""
        return ""


class EmptyState(QWidget):
    """Stands in for an empty list, and says what to do about it."""

    def __init__(self, title: str, hint: str, *buttons: QWidget) -> None:
        super().__init__()
        self.turtle, picture = label(align=CENTRE), turtle_icon(CLASSIC.colour("green"))
        self.turtle.setPixmap(picture.pixmap(_TURTLE_SIZE, self.devicePixelRatioF()))
        self.title = label(title, "title", wrap=True, align=CENTRE)
        self.hint = label(hint, "muted", wrap=True, align=CENTRE)
        parts = self.turtle, self.title, self.hint, row(None, *buttons, None)
        self.setLayout(column(None, *parts, None, margins=(MARGIN, 0, MARGIN, 0)))


def scrolling(content: QWidget) -> QScrollArea:
    """Lets `content` scroll, so that it never makes the window larger."""
    made = QScrollArea(widgetResizable=True)
    made.setFrameShape(QFrame.Shape.NoFrame)
    made.setWidget(content)
    made.viewport().setAutoFillBackground(False)
    content.setAutoFillBackground(False)
    return made
