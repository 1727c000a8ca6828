"""Help: the rules in force, the keys, and where things are."""

import html
from collections.abc import Iterable

from PySide6 import __version__ as qt_version
from PySide6.QtWidgets import QDialogButtonBox, QTabWidget, QTextBrowser, QWidget

from turtlebox import __version__
from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.console.playing.prompt import LUCKY_NUMBER_KEY
from turtlebox.console.widgets.choosers import open_folder
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.window.host import page_titles
from turtlebox.control.controller import Controller
from turtlebox.control.settings import SalesSettings
from turtlebox.game.awards import AwardKind
from turtlebox.game.deal_texts import terms_lines
from turtlebox.game.rules import Rules
from turtlebox.inputs.commands import COMMANDS


class HelpDialog(Dialog):
    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("Help"), parent)
        self.tabs = QTabWidget()
        for title, text in (
            (tr("How to play"), _rules(controller.settings.get(SalesSettings).rules)),
            (tr("Keys"), _keys()),
            (tr("About Turtlebox"), _about(controller)),
        ):
            browser = QTextBrowser()
            browser.setAccessibleName(title)
            browser.document().setDocumentMargin(10)
            browser.setHtml(text)
            self.tabs.addTab(browser, title)
        self.fill(self.tabs)
        opener = button(tr("Open the data folder"), lambda: open_folder(controller.folder.path))
        self.buttons.addButton(opener, QDialogButtonBox.ButtonRole.HelpRole)
        self.resize(640, 560)


def _paragraphs(*texts: str) -> str:
    return "".join(f"<p>{html.escape(text)}</p>" for text in texts)


def _table(rows: Iterable[tuple[str, ...]]) -> str:
    lines = (
        f"<tr><td nowrap><b>{html.escape(first)}</b></td>"
        + "".join(f"<td>{html.escape(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in rows
    )
    return f"<table cellpadding='4'>{''.join(lines)}</table>"


def _rules(rules: Rules) -> str:
    awards = [(kind.label, packs, kind.description) for kind, packs in rules.payouts.items()]
    hidden = AwardKind.HIDDEN.description
    awards += [(colour.label, colour.bonus, hidden) for colour in rules.colours if colour.hidden]
    with_table = tr(
        "A buyer buys packs and may wish for a colour. Each pack holds one turtle, which goes to"
        " the first empty cell. When the table is full or no pack is left, matches leave the table"
        " and win more packs:"
    )
    without = tr(
        "A buyer buys packs and may wish for a colour. Each pack holds one turtle, which waits"
        " until another of its colour comes. These win more packs:"
    )
    to_play = tr(
        "To play: type the buyer's name and press Enter, press Unbox or Auto until the order is"
        " finished, then press Next buyer. To go on air, open the stage window and capture it in"
        " your streaming software."
    )
    ending = tr("When the packs run out, the buyer keeps every turtle that was opened.")
    terms = "".join(f"<li>{html.escape(line)}</li>" for line in terms_lines(rules))
    table = _table((name, f"+{packs}", when) for name, packs, when in awards)
    opening = _paragraphs(with_table if rules.has_table else without)
    return f"{opening}{table}<ul>{terms}</ul>{_paragraphs(ending, to_play)}"


def _keys() -> str:
    rows = [
        *((command.key, joined(command.label(), command.tip())) for command in COMMANDS.values()),
        ("F1 … F12", tr("Real bags: a colour. With Shift, the colours from the 13th on.")),
        ("Ctrl+-  Ctrl+=", tr("Slower and faster")),
        (tr("Enter"), tr("Buy, from anywhere in the Buy form")),
        ("↓", tr("Take an earlier buyer that is offered")),
        (LUCKY_NUMBER_KEY, tr("Enter the lucky number")),
        ("Ctrl+F", tr("Find a buyer")),
        ("Ctrl+E", tr("Edit the order on stage")),
        ("Esc", tr("Stop a replay, or clear the search and go to the buyer's name")),
        ("Ctrl+1 … 4", joined(*page_titles().values())),
    ]
    where = tr(
        "The play keys work in every Turtlebox window, even while you type. A laptop may"
        " need Fn as well."
    )
    return _paragraphs(where) + _table(rows)


def _about(controller: Controller) -> str:
    facts = [
        (tr("Version"), f"Turtlebox {__version__} (PySide {qt_version})"),
        (tr("Data folder"), str(controller.folder.path)),
        (tr("Log"), str(controller.folder.log)),
    ]
    record = tr(
        "Turtlebox is a simulator and a record. It takes no payments, and has no way to steer"
        " a draw."
    )
    law = tr(
        "Selling chance-based packs is regulated or banned in some places and on some platforms."
        " Check the rules that apply to you, show the odds, and do not sell to minors."
    )
    return _table(facts) + _paragraphs(record, law)
