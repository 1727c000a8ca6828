"""Tells the operator when Chinese would show as empty boxes."""

import sys

from PySide6.QtGui import QGuiApplication, QTextLayout

# Never translated: these are read where Chinese cannot be.
_ADVICE = {
    "win32": "In Settings, open Optional features, and add “Chinese (Simplified) Supplemental "
    "Fonts”, or install Microsoft YaHei.",
    "darwin": "In Font Book, download or enable PingFang SC.",
    "linux": "Install Noto Sans CJK: the package is fonts-noto-cjk on Debian and Ubuntu, "
    "google-noto-sans-cjk-fonts on Fedora and noto-fonts-cjk on Arch.",
}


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
