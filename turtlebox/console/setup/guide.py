"""The first-launch guide: four steps to being on air."""

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialogButtonBox, QRadioButton, QWidget

from turtlebox.common.formatting import joined, turtles_text
from turtlebox.common.text import tr
from turtlebox.console.rules.tier_list import TierList
from turtlebox.console.settings.form import Form, Setting, switch
from turtlebox.console.settings.look import Photographs, ThemeRow
from turtlebox.console.settings.stage import sideways_hint, size_text, use_sharpest
from turtlebox.console.widgets.basic import SPACE, Note, card, column, label, row, stack
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import Choice, captioned
from turtlebox.console.widgets.money import currency_names, show_money_as
from turtlebox.console.widgets.page import scrolling
from turtlebox.console.window.host import Host
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import PRESETS, check_rules, preset, rules_title
from turtlebox.game.deal_texts import prize_texts
from turtlebox.game.rules import Rules
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.window import TITLE
from turtlebox.stage.window_geometry import WindowSettings, sharpest

_ROOMY_CONSOLE = 1240  # It gives way to the stage window only if it stays this wide.
_SIDEWAYS_SHOWN_MS = 3000


class Step(Form):
    """As in Settings, most of its controls apply each change at once."""

    def __init__(self, host: Host, title: str) -> None:
        super().__init__(host)
        self.title = title

    def save(self) -> None:
        """Store the rest. Raises TurtleboxError to stay on this step."""


class ShopStep(Step):
    def __init__(self, host: Host) -> None:
        super().__init__(host, tr("Your shop"))
        self.name = self.text(StageSettings, "title", tr("Turtle Match"))
        self.simulated = QRadioButton(tr("Turtlebox draws them"))
        self.real = QRadioButton(tr("I open real bags on camera"))
        (self.real if host.real_bags else self.simulated).setChecked(True)
        self.real.toggled.connect(lambda on: self.change(Preferences, real_bags=on))
        simulated = tr(
            "Draws are sealed beforehand, so buyers can check them. You send what was drawn."
        )
        real = tr("You press each turtle's colour. Turtlebox places, judges and counts.")
        ways = column(self.simulated, Note(simulated), gap=2), column(self.real, Note(real), gap=2)
        self.fill(
            card(captioned(tr("Your shop's name, as the stage shows it"), self.name)),
            card(*ways, title=tr("Where do the turtles come from?"), gap=SPACE),
            card(ThemeRow(self), title=tr("What viewers see")),
        )
        self.setFocusProxy(self.name)


class PricesStep(Step):
    def __init__(self, host: Host) -> None:
        super().__init__(host, tr("Your prices and deals"))
        terms = host.terms
        self._rules = terms.rules
        offered = {rules: rules_title(rules) for rules in (*map(preset, PRESETS), terms.rules)}
        self.presets = Choice(items=offered, chosen=self._choose_rules, value=terms.rules)
        currency = terms.prices.currency
        self.currency = Choice(items=currency_names(currency), value=currency)
        self._awards = label(role="muted", wrap=True)
        self.tiers = TierList(with_figures=False)
        self.tiers.load(terms.rules, terms.prices)
        presets = captioned(tr("Rules"), self.presets)
        choices = row((presets, 1), captioned(tr("Currency"), self.currency))
        later = tr("Awards, prizes, your costs and the odds are in Settings.")
        self.on_refresh(self._describe)
        self.fill(card(choices, self._awards), card(self.tiers, label(later, "muted", wrap=True)))
        self.setFocusProxy(self.presets)
        self.currency.currentIndexChanged.connect(self._describe)
        self.tiers.changed.connect(self._describe)

    def save(self) -> None:
        prices = self.tiers.prices(self.currency.value)
        rules = check_rules(replace(self._rules, deals=tuple(self.tiers.deals())))
        self.settings.update(SalesSettings, rules=rules, prices=prices)

    def _choose_rules(self, rules: Rules) -> None:
        """What she has typed stays, unless these rules come with deals, or the last did."""
        if rules.deals or self._rules.deals:
            self.tiers.load_deals(rules)
        self._rules = rules
        self._describe()

    def _describe(self) -> None:
        show_money_as(self, self.currency.value, concealed=self.host.hide_money)
        awards = (f"{kind.label} +{packs}" for kind, packs in self._rules.payouts.items())
        self._awards.setText(joined(*awards, *prize_texts(self._rules, turtles_text)[:4]))


class GoodsStep(Step):
    def __init__(self, host: Host) -> None:
        super().__init__(host, tr("Your goods"))
        self.goods_name = self.text(StageSettings, "goods_name", tr("turtles"))
        measure_word = self.text(StageSettings, "measure_word", "只")
        names = row(
            captioned(tr("What they are called"), self.goods_name),
            captioned(tr("Measure word, in Chinese"), measure_word),
        )
        self.fill(card(Photographs(self.settings)), card(names))


class AirStep(Step):
    def __init__(self, host: Host) -> None:
        super().__init__(host, tr("Going on air"))
        stage = self.settings.get(StageSettings)
        self.sideways = switch()
        self.sideways.setChecked(stage.sideways)
        offer = Setting(tr("Turn it sideways"), self.sideways, hint=sideways_hint(stage))
        capture = tr(
            "It opens at {size}, the sharpest that this screen allows. In OBS or your platform's "
            "streaming app, add a window capture and choose “{title}”. Never minimise it.",
            size=size_text(sharpest(stage.layout)),
            title=TITLE,
        )
        playing = tr(
            "For each buyer, type one line, such as “Ann 10 red”, and press Enter. F5 opens a "
            "pack, or with real bags F1, F2… are the colours. Ctrl+N brings on the next buyer."
        )
        self.rehearse = button(tr("Rehearse first"), lambda: host.set_rehearsing(True), "", "play")
        self.rehearse.setEnabled(not host.rehearsing)
        trial = Setting(tr("Try it all on a ledger that is thrown away."), self.rehearse)
        self.fill(
            card(label(capture, wrap=True), offer, title=tr("Viewers see only the stage window")),
            card(label(playing, wrap=True), trial, title=tr("You play from this window")),
        )
        if not (stage.sideways or sideways_hint(stage)):
            offer.hide()

    def save(self) -> None:
        window, sideways = self.host.services.stage_window, self.sideways.isChecked()
        # A size that she has chosen may already be fitted into a scene of her streaming app.
        chosen = self.settings.get(WindowSettings).size or window.is_open
        if not chosen or sideways != self.settings.get(StageSettings).sideways:
            use_sharpest(self.settings, sideways=sideways)
        window.set_open(True)

    def show_stage(self) -> None:
        """Beside the console if both fit, else in front of it. The console keeps the keyboard."""
        console, stage = self.host.window, self.host.services.stage_window
        left = console.screen().availableGeometry().left()
        room = stage.frameGeometry().left() - left
        if console.frameGeometry().intersects(stage.frameGeometry()) and room >= _ROOMY_CONSOLE:
            console.setWindowState(Qt.WindowState.WindowNoState)
            frame = console.frameGeometry().width() - console.width()
            console.resize(min(console.width(), room - frame), console.height())
            console.move(left, console.y())
        console.activateWindow()
        stage.raise_()
        if self.sideways.isChecked():  # It may fill the screen, and has no frame to move it by.
            QTimer.singleShot(_SIDEWAYS_SHOWN_MS, console, console.raise_)
        self.host.notice.show_message(
            tr("The stage window is open. It can stay behind this window, but never minimise it.")
        )


class GuideDialog(Dialog):
    """Closing it halfway keeps the steps before."""

    def __init__(self, host: Host, parent: QWidget | None = None) -> None:
        super().__init__(tr("Set-up guide"), parent, action=tr("Next step"))
        self.steps: list[Step] = [ShopStep(host), PricesStep(host), GoodsStep(host), AirStep(host)]
        self._heading, self._count = label(role="figure"), label(role="badge")
        self._stack = stack(*map(scrolling, self.steps))
        for step in self.steps:
            step.body.addStretch()
        self.back = button(tr("Back"), lambda: self._turn(-1))
        self.buttons.addButton(self.back, QDialogButtonBox.ButtonRole.ResetRole)
        heading = row(self._heading, None, self._count)
        heading.setAlignment(self._count, Qt.AlignmentFlag.AlignVCenter)
        self.fill(heading, (self._stack, 1))
        self.resize(680, 540)
        self._turn(0)

    def accept(self) -> None:
        with self.reporting():
            step = self.steps[self._stack.currentIndex()]
            step.save()
            if isinstance(step, AirStep):
                super().accept()
                step.show_stage()
            else:
                self._turn(1)

    def _turn(self, steps: int) -> None:
        at = self._stack.currentIndex() + steps
        step, last = self.steps[at], at == len(self.steps) - 1
        self._stack.setCurrentIndex(at)
        self._heading.setText(step.title)
        self._count.setText(f"{at + 1} / {len(self.steps)}")
        self.back.setEnabled(at > 0)
        self.close_button.setText(tr("Close") if last else tr("Skip the rest"))
        self.action_button.setText(tr("Open the stage window") if last else tr("Next step"))
        self.report("")
        (step.focusProxy() or self.action_button).setFocus(Qt.FocusReason.TabFocusReason)
