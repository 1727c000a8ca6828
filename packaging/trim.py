"""Leaves the unused parts of Qt out of a build.

PyInstaller takes every plugin of each Qt module, and those bring QML, PDF and FFmpeg with them.
"""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

Entry = tuple[str, str, str]  # PyInstaller's: the path in the build, its source and its kind.

_UNUSED = re.compile(
    r"""
    /plugins/(egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations)/
    | /plugins/wayland-graphics-integration
    | /plugins/.*(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|direct2d|gtk3|virtualkeyboard)
    | /plugins/.*(qpdf|qtga|qtiff|qwbmp|texttospeech_mock)
    | /plugins/.*ffmpeg  # WAV files play without it.
    | /opengl32sw\.dll
    | ^pyside6/(qt/)?translations/(?!qtbase_zh_cn)
    """,
    re.VERBOSE,
)
# Part of Windows 10 and later, though a conda Python brings copies.
_PART_OF_WINDOWS = re.compile(r"ucrtbase\.dll|api-ms-win-.*\.dll")


def trimmed(entries: list[Entry], links_of: Callable[[str], Iterable[str]]) -> list[Entry]:
    """Without unused plugins, nor the libraries that only they link to."""
    libraries = {
        _name(path): {_name(link) for link in links_of(source)}
        for path, source, kind in entries
        if kind in ("BINARY", "EXTENSION")
    }

    def with_links(names: set[str]) -> set[str]:
        more = names.union(*(libraries.get(name, ()) for name in names))
        return names if more == names else with_links(more)

    unused = {_name(path) for path, _, _ in entries if _UNUSED.search(_plain(path))}
    doubtful = with_links(unused)
    dropped = doubtful - with_links(set(libraries) - doubtful)
    dropped |= set(filter(_PART_OF_WINDOWS.fullmatch, libraries))
    # On macOS a library is a folder, with links and lists of its own.
    dropped |= {f"{name}.framework" for name in dropped}
    return [entry for entry in entries if dropped.isdisjoint(_plain(entry[0]).split("/"))]


def _plain(path: str) -> str:
    return path.replace("\\", "/").lower()


def _name(path: str) -> str:
    return PurePosixPath(_plain(path)).name
