"""Pictures to send to buyers: an order's result, and the rules in force."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil

from msgspec.structs import replace
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from turtlebox.common.text import tr
from turtlebox.control.scene import OrderView, Scene
from turtlebox.game.order import Status
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import WHITE
from turtlebox.stage.match import lobby
from turtlebox.stage.match import texts as words
from turtlebox.stage.match.background import board
from turtlebox.stage.match.overlays import haul_card, void_stamp
from turtlebox.stage.settings import StageSettings

WIDTH = 1080


@contextmanager
def _sheet(image: QImage, settings: StageSettings) -> Iterator[Canvas]:
    """A canvas on `image`, with as much of the portrait scenery as covers it, from the top."""
    canvas = Canvas(replace(settings, layout="portrait", key_colour=None), 1)
    with QPainter(image) as painter, canvas.on(painter):
        larger = max(1, image.height() / canvas.height)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, larger > 1)
        painter.translate(WIDTH * (1 - larger) / 2, 0)
        painter.scale(larger, larger)
        canvas.background()
        painter.resetTransform()
        yield canvas


def result_card(order: OrderView, settings: StageSettings) -> QImage:
    """The buyer, haul, awards, luck and whole seal of an order."""
    image = QImage(WIDTH, 1440, QImage.Format.Format_RGB32)
    with _sheet(image, settings) as canvas:
        x, theme = WIDTH / 2, canvas.theme
        canvas.text(words.title(settings), x, 110, 84, "#fff8d0", outline=theme.outline, width=900)
        facts = [words.order_line(order)]
        if order.lucky:
            facts.append(f"{tr('Wish')} {order.rules.colour(order.lucky).label}")
        canvas.text("   ".join(facts), x, 200, 38, WHITE, outline=theme.outline, width=900)
        haul_card(canvas, QRectF(70, 270, 940, 840), order)
        rect = QRectF(70, 1166, 940, 214)
        if order.seal is None:
            canvas.panel(rect)
            canvas.text(tr("Real bags, opened on camera"), x, rect.center().y(), 48, width=860)
        else:
            board(canvas, rect, tr("Seal"))
            canvas.well(rect.adjusted(26, 46, -26, -26))
            for index, line in enumerate(words.seal_lines(order.seal, 2)):
                canvas.text(line, x, rect.top() + 90 + 56 * index, 40, width=860, mono=True)
        if order.status is Status.VOID:
            void_stamp(canvas, x, 760)
    return image


def rule_card(scene: Scene, settings: StageSettings) -> QImage:
    """The rewards, each colour's chance, the typical hauls and the notice. It grows to fit them."""
    rules, gap = scene.rules, 50
    rewards = QRectF(36, 270, 1008, 300)
    chances = QRectF(36, rewards.bottom() + gap, 1008, 60 + 160 * ceil(len(rules.colours) / 8))
    typical = QRectF(36, chances.bottom() + gap, 1008, 92 + 62 * max(1, len(scene.typical)))
    notice = QRectF(36, typical.bottom() + 26, 1008, min(400, 90 + len(scene.notice) // 30 * 44))
    height = (notice if scene.notice.strip() else typical).bottom() + gap
    image = QImage(WIDTH, round(height), QImage.Format.Format_RGB32)
    with _sheet(image, replace(settings, colour_names=True)) as canvas:
        lobby.title_ribbon(canvas, QRectF(70, 56, 940, 160))
        lobby.rewards_board(canvas, rewards, rules)
        lobby.chances_board(canvas, chances, rules)
        lobby.typical_board(canvas, typical, scene.typical)
        lobby.notice_board(canvas, notice, scene.notice)
    return image
