"""Rules about the source that the import contracts cannot state."""

import ast
import re
from graphlib import TopologicalSorter

import grimp

from tests.support import ROOT

SOURCE = ROOT / "turtlebox"
VIEWS = ("console", "stage", "inputs", "stack")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions, and those only for types, count too."""
    graph = grimp.build_graph("turtlebox", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "turtlebox.game.grid" in imports["turtlebox.game.play"]
    TopologicalSorter(imports).prepare()  # Raises CycleError, which names the circle.


def test_views_read_nothing_that_holds_unshown_turtles():
    committed = re.compile(r"controller\.ledger\b|writer\.(order|ledger)\b|\bLedger\.(open|read)\(")
    paths = [path for view in VIEWS for path in (SOURCE / view).rglob("*.py")]
    assert paths
    assert [path.name for path in paths if committed.search(path.read_text("utf-8"))] == []


def test_no_module_is_only_a_header_and_one_function():
    def is_thin(path):
        body = ast.parse(path.read_bytes()).body
        defined = [node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        data = [node for node in body if isinstance(node, ast.Assign | ast.AnnAssign)]
        data_lines = sum(node.end_lineno - node.lineno + 1 for node in data)
        return [type(node) for node in defined] == [ast.FunctionDef] and data_lines < 10

    assert [path.relative_to(SOURCE) for path in SOURCE.rglob("*.py") if is_thin(path)] == []
