import re

from tests.support import ROOT

SQL = re.compile(
    r"\b(SELECT|INSERT|UPDATE|DELETE|PRAGMA|WHERE|ORDER BY) [\w*(]|(?<!\.)\bsqlite3\b"
    r"|ledger\.(db\b|query\(|value\(|column\(|rows\([^)])"
)


def test_all_sql_is_in_the_ledger_package():
    package = ROOT / "turtlebox"
    with_sql = {path for path in package.rglob("*.py") if SQL.search(path.read_text("utf-8"))}
    assert package / "ledger" / "store.py" in with_sql
    assert [path for path in with_sql if path.parent != package / "ledger"] == []
