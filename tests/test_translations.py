import ast
import re
from concurrent.futures import ThreadPoolExecutor

from scripts.translations import faults, source_texts, translations
from tests.support import ROOT
from turtlebox.common.language import in_language, set_language
from turtlebox.common.text import tr, tr_count

# Calls whose arguments are shown to people.
SHOWING = re.compile(
    "set(Text|ToolTip|WindowTitle|PlaceholderText|AccessibleName|Title|Suffix)"
    "|add(Action|Menu|Tab|Row|Item|Button)|Q(Label|PushButton|CheckBox|Action|Menu)"
    "|Note|line_edit|search_box|say|submenu"
    "|label|button|ask|describe|show_(message|refusal|error)|(BadInput|NotNow|Storage)Error"
)


def test_every_text_is_translated():
    assert faults(source_texts(), translations()) == []


def test_the_compiled_catalogue_is_current():
    set_language("zh")
    for english, chinese in translations().items():
        fields = dict.fromkeys(re.findall(r"\{(\w+)", english), 7)
        assert tr(english, **fields) == chinese.format(**fields)


def test_no_visible_text_goes_around_translation():
    bare = [
        f"{path.name}:{call.lineno}: {first.value}"
        for path in (ROOT / "turtlebox").rglob("*.py")
        for call in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(call, ast.Call)
        and SHOWING.fullmatch(getattr(call.func, "id", "") or getattr(call.func, "attr", ""))
        for first in call.args[:1]
        if isinstance(first, ast.Constant)
        and re.search("[A-Za-z]{3}", re.sub("Turtlebox|https://", "", str(first.value)))
    ]
    assert bare == []


def test_counts():
    assert [tr_count("{n} pack", "{n} packs", n) for n in (1, 2)] == ["1 pack", "2 packs"]
    set_language("zh")
    assert tr_count("{n} pack", "{n} packs", 1) == "1 包"


def test_a_block_in_another_language_leaves_other_threads_alone():
    with in_language("zh"), ThreadPoolExecutor() as pool:
        assert (tr("Red"), pool.submit(tr, "Red").result()) == ("红色", "Red")
    assert tr("Red") == "Red"
