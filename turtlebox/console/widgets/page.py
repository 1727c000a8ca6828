"""The parts that the console's pages are made of."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QListWidget, QScrollArea, QWidget

from turtlebox.console.widgets.basic import (
    CENTRE,
    MARGIN,
    SPACE,
    ElidedLabel,
    Item,
    card,
    column,
    label,
    row,
)
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.game.rules import CLASSIC

_TURTLE_SIZE = QSize(72, 72)


class Page(QWidget):
    """One of the console's four pages. It is built when first shown, and in each language."""

    def fill(self, *items: Item) -> QBoxLayout:
        """Lay the items out from top to bottom, within the margins that all pages have."""
        layout = column(*items, gap=SPACE)
        layout.setContentsMargins(SPACE, SPACE, SPACE, 0)
        self.setLayout(layout)
        return layout

    def reveal(self, target: str) -> None:
        """Go to the part of the page that `Host.show_page` names."""

    def place(self) -> str:
        """The target that leads back to what is shown, once the page has been built again."""
        return ""


def title_row(title: str, *controls: Item) -> QBoxLayout:
    """The title of a page or a section, with its controls on the right."""
    return row(label(title, "title"), None, *controls)


class FigureCard(QFrame):
    """A large figure under its caption. Set the text of `value`, and of `note` below it."""

    def __init__(self, caption: str) -> None:
        super().__init__()
        self.value, self.note = ElidedLabel("figure"), ElidedLabel("muted")
        self.value.setAccessibleName(caption)
        self.setLayout(row(card(label(caption, "muted"), self.value, self.note, gap=2)))


class EmptyState(QWidget):
    """Stands in for an empty list, and says what to do about it."""

    def __init__(self, title: str, hint: str, *buttons: QWidget) -> None:
        super().__init__()
        self.turtle = turtle = QLabel()
        picture = turtle_icon(CLASSIC.colour("green"))
        turtle.setPixmap(picture.pixmap(_TURTLE_SIZE, self.devicePixelRatioF()))
        self.title, self.hint = label(title, "title", wrap=True), label(hint, "muted", wrap=True)
        for each in (turtle, self.title, self.hint):
            each.setAlignment(CENTRE)
        layout = column(None, turtle, self.title, self.hint, row(None, *buttons, None), None)
        layout.setContentsMargins(MARGIN, 0, MARGIN, 0)
        self.setLayout(layout)


def section_list(name: str) -> QListWidget:
    """The list at the side of a page, which chooses among its sections."""
    made = QListWidget()
    made.setProperty("role", "sections")
    made.setAccessibleName(name)
    made.setFixedWidth(190)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    """Lets `content` scroll, so that it never makes the window larger."""
    made = QScrollArea(widgetResizable=True)
    made.setFrameShape(QFrame.Shape.NoFrame)
    made.setWidget(content)
    made.viewport().setAutoFillBackground(False)
    content.setAutoFillBackground(False)
    return made
