"""Loaded by Windows Python under Wine, whose CopyFile2 crashes."""

import _winapi

del _winapi.CopyFile2
