"""The console's light and dark looks. The style sheet is `resources/console.qss`."""

import sys
from string import Template
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontInfo, QGuiApplication, QPalette, QTextLayout
from PySide6.QtWidgets import QApplication

from turtlebox.common.disk import resource

Scheme = Literal["system", "light", "dark"]
# Never translated: these are read where Chinese cannot be.
_ADVICE = {
    "win32": "In Settings, open Optional features, and add “Chinese (Simplified) Supplemental "
    "Fonts”, or install Microsoft YaHei.",
    "darwin": "In Font Book, download or enable PingFang SC.",
    "linux": "Install Noto Sans CJK: the package is fonts-noto-cjk on Debian and Ubuntu, "
    "google-noto-sans-cjk-fonts on Fedora and noto-fonts-cjk on Arch.",
}


class Tones:
    def __init__(self, *, dark: bool) -> None:
        def pick(on_light: str, on_dark: str) -> str:
            return on_dark if dark else on_light

        self.window = pick("#eef1ec", "#151b19")
        self.card = pick("#ffffff", "#1f2724")
        self.field = pick("#ffffff", "#181f1c")
        self.stripe = pick("#f5f7f4", "#252e2b")
        self.line = pick("#d9dfd8", "#343f3b")
        self.text = pick("#1d2a24", "#e6eee9")
        self.muted = pick("#5c6b63", "#9fafa7")
        self.faint = pick("#a3aea7", "#5d6b64")
        self.accent = pick("#14805a", "#3ecf95")
        self.accent_hover = pick("#0f6e4d", "#5fdcab")
        self.accent_soft = pick("#d9f1e5", "#1f4738")
        self.on_accent = pick("#ffffff", "#0b2018")
        self.good = pick("#14805a", "#5fdcab")
        self.warning = pick("#9a5600", "#f2b552")
        self.warning_soft = pick("#fdeecf", "#463616")
        self.error = pick("#c22f2f", "#ff8a80")


LIGHT, DARK = Tones(dark=False), Tones(dark=True)

_MIN_POINTS = 9.75  # 13 pixels. She reads from arm's length, and Windows has 12.

_current = LIGHT


def tones() -> Tones:
    """The colours in use, for custom painting."""
    return _current


def apply_style(app: QApplication, scheme: Scheme) -> None:
    global _current
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    _current = DARK if scheme == "dark" or (scheme == "system" and system_is_dark) else LIGHT
    apply_font()
    app.setPalette(_palette(_current))
    sheet = Template(resource("console.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(vars(_current), icons=resource("icons").as_posix()))


def apply_font() -> None:
    """Call it before the first widget is made, or two sets of fonts are loaded."""
    if 0 < (font := QApplication.font()).pointSizeF() < _MIN_POINTS:
        font.setPointSizeF(_MIN_POINTS)
    if sys.platform == "linux":  # Fontconfig's own search is slow, and ends at Japanese shapes.
        font.setFamilies([QFontInfo(font).family(), "Noto Sans CJK SC"])
    if font != QApplication.font():
        QApplication.setFont(font)


def _palette(tones: Tones) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(tones.card), QColor(tones.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)
    for part, colour in {
        **dict.fromkeys(texts, tones.text),
        role.Base: tones.card,
        role.AlternateBase: tones.stripe,
        role.ToolTipBase: tones.card,
        role.PlaceholderText: tones.muted,
        role.Highlight: tones.accent_soft,
        role.Accent: tones.accent,
        role.Link: tones.accent,
        role.Mid: tones.line,
    }.items():
        palette.setColor(part, QColor(colour))
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(tones.faint))
    return palette


def missing_chinese_font() -> str:
    """Which font to install on this system, or "" if Chinese can be shown."""
    # Laying text out searches the fallback fonts, just as painting it does.
    text = QTextLayout("乌龟对对碰", QGuiApplication.font())
    text.beginLayout()
    text.createLine()
    text.endLayout()
    glyphs = [glyph for run in text.glyphRuns() for glyph in run.glyphIndexes()]
    if glyphs and all(glyphs):
        return ""
    advice = _ADVICE.get(sys.platform, _ADVICE["linux"])
    return (
        f"No Chinese font is installed, so Chinese shows as boxes. {advice} Then restart Turtlebox."
    )
