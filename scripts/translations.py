"""Checks the Chinese catalogues against the source, and compiles them for Qt.

    python scripts/translations.py

The catalogues are `resources/translations/zh/*.po`, one for each part of the app. A text stands
in one of them only. Missing texts are printed as entries, ready to paste and fill in.
"""

import ast
import json
import re
import string
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parent.parent
CATALOGUES = ROOT / "resources" / "translations" / "zh"
COMPILED = CATALOGUES.with_suffix(".qm")
_TEXT_ARGUMENT = {"tr": 0, "tr_count": 1}


def source_texts() -> dict[str, str]:
    """Every translatable text, with a place where it is used."""
    texts = {}
    for path in sorted((ROOT / "turtlebox").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _TEXT_ARGUMENT:
                text = node.args[_TEXT_ARGUMENT[node.func.id]]
                place = f"{path.relative_to(ROOT).as_posix()}:{node.lineno}"
                if not isinstance(text, ast.Constant):
                    raise SystemExit(f"{place}: text to translate must be a literal")
                texts.setdefault(text.value, place)
    return texts


def catalogue_entries() -> list[tuple[str, str, str]]:
    """Each entry's file name, English and Chinese. An entry takes two lines."""
    return [
        (path.name, json.loads(english), json.loads(chinese))
        for path in sorted(CATALOGUES.glob("*.po"))
        for english, chinese in re.findall(
            r'^msgid (".+")\nmsgstr (".*")$', path.read_text(encoding="utf-8"), re.MULTILINE
        )
    ]


def _fields(text: str) -> set[str]:
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def faults() -> list[str]:
    texts, found, homes = source_texts(), [], {}
    for name, english, chinese in catalogue_entries():
        if english in homes:
            found.append(f"{name}: also in {homes[english]}: {english}")
        elif english not in texts:
            found.append(f"{name}: unused: {english}")
        elif not chinese or _fields(chinese) != _fields(english):
            found.append(f"{name}: empty, or with other fields: {english}")
        homes[english] = name
    return found + [
        f'# {place}\nmsgid {json.dumps(text, ensure_ascii=False)}\nmsgstr ""'
        for text, place in texts.items()
        if text not in homes
    ]


def main() -> int:
    lrelease = Path(sysconfig.get_path("scripts")) / "pyside6-lrelease"
    sources = sorted(CATALOGUES.glob("*.po"))
    draft = COMPILED.with_suffix(".part")  # A running app has the old file mapped.
    subprocess.run([lrelease, "-silent", *sources, "-qm", draft], check=True)
    draft.replace(COMPILED)
    found = faults()
    print("\n".join(found) or "Every text is translated.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
