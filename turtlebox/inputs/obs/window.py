"""How OBS knows the stage window on X11 and macOS, where asking for its list can crash it."""

import ctypes
import os
from typing import NamedTuple

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget


class WindowId(NamedTuple):
    """`x11_class` is the first part of WM_CLASS, by which OBS finds the window after a restart."""

    number: int
    x11_class: str = ""


def window_id(window: QWidget) -> WindowId | None:
    """Of a window that is on screen. None under Wayland, where windows have no public id."""
    platform = QGuiApplication.platformName()
    if platform.startswith("wayland"):
        return None
    if platform == "cocoa":  # There, Qt's id is that of the window's NSView.
        return WindowId(_send(_send(window.winId(), b"window"), b"windowNumber"))
    program = os.environ.get("RESOURCE_NAME") or QGuiApplication.arguments()[0].rpartition("/")[2]
    return WindowId(window.winId(), program)


def _send(receiver: int, message: bytes) -> int:
    """Calls an Objective-C method that takes no argument."""
    objc, pointer = ctypes.CDLL("/usr/lib/libobjc.A.dylib"), ctypes.c_void_p
    objc.sel_registerName.restype = objc.objc_msgSend.restype = pointer
    return int(objc.objc_msgSend(pointer(receiver), pointer(objc.sel_registerName(message))) or 0)
