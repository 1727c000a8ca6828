"""Brings the Chinese catalogue in line with the source, and compiles it for Qt.

    python scripts/translations.py

New texts are added to `resources/translations/zh.po` with an empty translation, and unused ones are
removed. Fill in the texts that it prints, and run it again.
"""

import ast
import string
import subprocess
import sys
import sysconfig
from pathlib import Path

import polib

ROOT = Path(__file__).parent.parent
CATALOGUE = ROOT / "resources" / "translations" / "zh.po"
COMPILED = CATALOGUE.with_suffix(".qm")
_TEXT_ARGUMENT = {"tr": 0, "tr_count": 1, "tr_later": 0}


def source_texts() -> dict[str, str]:
    """Every translatable text, with the first file that uses it."""
    texts = {}
    for path in sorted((ROOT / "turtlebox").rglob("*.py")):
        place = path.relative_to(ROOT).as_posix()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _TEXT_ARGUMENT:
                text = node.args[_TEXT_ARGUMENT[node.func.id]]
                if not isinstance(text, ast.Constant):
                    raise SystemExit(f"{place}:{node.lineno}: text to translate must be a literal")
                texts.setdefault(text.value, place)
    return texts


def translations() -> dict[str, str]:
    """Chinese by English."""
    return {entry.msgid: entry.msgstr for entry in polib.pofile(str(CATALOGUE))}


def faults(texts: dict[str, str], chinese: dict[str, str]) -> list[str]:
    return [f"unused: {text}" for text in chinese if text not in texts] + [
        f"{place}: untranslated, or with other fields: {text}"
        for text, place in texts.items()
        if not chinese.get(text) or _fields(chinese[text]) != _fields(text)
    ]


def write(texts: dict[str, str], chinese: dict[str, str]) -> None:
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = {"Language": "zh_CN", "Content-Type": "text/plain; charset=UTF-8"}
    for text, place in sorted(texts.items(), key=lambda item: item[::-1]):
        entry = polib.POEntry(msgid=text, msgstr=chinese.get(text, ""), occurrences=[(place, "")])
        catalogue.append(entry)
    catalogue.save(str(CATALOGUE), newline="\n")
    lrelease = Path(sysconfig.get_path("scripts")) / "pyside6-lrelease"
    draft = COMPILED.with_suffix(".part")  # A running app has the old file mapped.
    subprocess.run([lrelease, "-silent", CATALOGUE, "-qm", draft], check=True)
    draft.replace(COMPILED)


def _fields(text: str) -> set[str]:
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def main() -> int:
    texts = source_texts()
    write(texts, translations())
    found = faults(texts, translations())
    print("\n".join(found) or "Every text is translated.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
