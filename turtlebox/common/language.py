"""Chooses the language, and loads its Qt catalogue."""

import os
from contextlib import AbstractContextManager
from functools import cache, partial
from typing import TYPE_CHECKING, Literal

from turtlebox.common.disk import resource
from turtlebox.common.text import Translator, use_translator, using_translator

if TYPE_CHECKING:
    from PySide6.QtCore import QTranslator

Language = Literal["en", "zh"]

LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "zh": "简体中文"}

_current: Language = "en"


def current_language() -> Language:
    return _current


def system_language() -> Language:
    if wanted := os.environ.get("LANGUAGE"):  # Qt reads it on Linux only.
        return "zh" if wanted.startswith("zh") else "en"
    try:
        from PySide6.QtCore import QLocale
    except ImportError:  # Commands without a window still work where Qt cannot load.
        return "en"
    preferred = QLocale.system().uiLanguages()
    return "zh" if preferred and preferred[0].startswith("zh") else "en"


def set_language(language: Language) -> None:
    """Switch all text. In a running app, widgets then get Qt's LanguageChange event."""
    global _current
    if language == _current:
        return
    from PySide6.QtCore import QCoreApplication

    _current = language
    use_translator(_translator(language))
    if QCoreApplication.instance():
        for translator in _chinese():
            if language == "zh":
                QCoreApplication.installTranslator(translator)
            else:
                QCoreApplication.removeTranslator(translator)


def in_language(language: Language) -> AbstractContextManager[None]:
    """`tr` gives this language within the block. Widgets and other threads keep theirs."""
    return using_translator(_translator(language))


def _translator(language: Language) -> Translator:
    return cache(partial(_chinese()[0].translate, "")) if language == "zh" else None


@cache
def _chinese() -> "tuple[QTranslator, QTranslator]":
    """Our catalogue, and Qt's own for its standard buttons and file dialogs."""
    from PySide6.QtCore import QLibraryInfo, QTranslator

    ours, qts = QTranslator(), QTranslator()
    ours.load(str(resource("translations", "zh.qm")))
    qts.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return ours, qts
