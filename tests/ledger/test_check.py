import json

import pytest

from tests.benchmarks.large_ledger import build_ledger
from tests.ledger.nights import alter, spoil
from tests.support import bags, buy
from turtlebox.cli.main import main
from turtlebox.game.entries import Draw, Start
from turtlebox.ledger.check import MAX_LISTED, check_ledger
from turtlebox.ledger.rows import COLUMNS

OTHER_COLOUR = "iif(instr(json, '\"red\"'), 'blue', 'red')"


def test_a_real_night_is_sound(night, capsys):
    assert main(["ledger", "check", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "ok": True,
        "orders": 5,
        "found": 0,
        "problems": [],
    }


def test_checking_an_empty_folder_says_so_and_creates_nothing(folder, capsys):
    assert main(["ledger", "check"]) == 0
    assert "no ledger" in capsys.readouterr().out
    assert not list(folder.path.iterdir())


def entry(number, step, old, new):
    where = f"number = {number} AND step = {step}"
    return f"UPDATE entries SET json = replace(json, '{old}', '{new}') WHERE {where}"


@pytest.mark.parametrize(
    ("script", "number", "words"),
    [
        (
            f"UPDATE entries SET json = json_set(json, '$.colour', {OTHER_COLOUR})"
            " WHERE number = 4 AND step = 10",
            4,
            "Pack 9 is recorded as",
        ),
        # A real-bag turtle that was taken back leaves every total as it was.
        (entry(2, 2, "green", "pink"), 2, "changed after being recorded"),
        (entry(3, 1, "拍错了", "别的"), 3, "changed after being recorded"),
        (entry(5, 0, '"packs":1', '"packs":"x"'), 5, "cannot be replayed"),
        (entry(4, 0, '"seed":"', '"seed":"zz'), 4, "cannot be replayed"),
        ("UPDATE rules SET json = replace(json, 'classic', 'other')", 1, "Its rules"),
        ("UPDATE rules SET json = replace(json, '\"weight\":1', '\"weight\":0')", 1, "replayed"),
        ("DELETE FROM rules", 1, "cannot be replayed"),
        ("DELETE FROM entries WHERE number = 5 AND step = 1", 5, "An entry is missing"),
        ("DELETE FROM orders WHERE number = 2", 2, "#2 is missing"),
        ("DELETE FROM orders WHERE number < 3", 1, "#1 to #2 are missing"),
        ("DELETE FROM orders WHERE number = 5; DELETE FROM entries WHERE number = 5", 5, "missing"),
        ("DELETE FROM orders WHERE number = 5; UPDATE desk SET last_number = 4", 5, "missing"),
        (
            "DELETE FROM orders WHERE number = 5; DELETE FROM entries WHERE number = 5;"
            "UPDATE desk SET last_number = 4",
            5,
            "#5 is missing",
        ),
        ("UPDATE desk SET last_number = 4", 5, "never given out"),
        ("DELETE FROM streams WHERE number = 1", None, "stream is missing"),
        ("DELETE FROM streams WHERE number = 2", 4, "stream is missing"),
        ("DELETE FROM orders WHERE number = 4", None, "order on stage"),
        ("DELETE FROM desk", None, "last number"),
        ("DROP TABLE chat_messages", None, "chat_messages is missing"),
        ("DROP INDEX by_ref", None, "by_ref is missing"),
    ],
)
def test_a_change_is_found_and_named(night, script, number, words):
    alter(night, script)
    first = check_ledger(night).problems[0]
    assert (first.number, words in first.message) == (number, True), first.message


@pytest.mark.parametrize("column", COLUMNS[1:])
def test_every_listed_value_is_compared(night, column):
    other = {
        "status": "'void'",
        "mode": "'manual'",
        "turtles": "'{}'",
        "awards": "'{}'",
        "wishes": "'[\"blue\"]'",
        "prizes": "'{\"cup\":1}'",
        "continues": 2,
    }.get(column, f"iif(typeof({column}) = 'integer', NOT {column}, '2020-01-01T00:00:00Z')")
    alter(night, f"UPDATE orders SET {column} = {other} WHERE number = 1")
    fault = f"Its stored “{column}” is not what its entries give."
    if column in ("buyer_id", "parcel"):
        fault = "Its parcel is missing, or does not agree with it."
    assert check_ledger(night).lines() == [f"Order #1: {fault}"]


@pytest.mark.parametrize("at", [0, 0.3, 0.95])
def test_a_damaged_file_is_exit_1_and_left_alone(night, capsys, at):
    spoil(night.ledger, at)
    before = night.ledger.read_bytes()
    assert main(["ledger", "check"]) == 1
    assert "damaged" in capsys.readouterr().out
    assert night.ledger.read_bytes() == before


def test_one_wrong_letter_in_the_schema_is_damage(night):
    night.ledger.write_bytes(night.ledger.read_bytes().replace(b"json_valid", b"json_vadid"))
    assert "by_first_source is missing or changed" in check_ledger(night).lines()[0]


def test_an_emptied_file_is_not_sound(night):
    night.ledger.write_bytes(b"")
    assert main(["ledger", "check"]) == 1


def test_a_newer_ledger_is_a_refusal_not_a_finding(night, capsys):
    alter(night, "PRAGMA user_version = 99")
    assert main(["ledger", "check"]) == 2
    assert "newer" in capsys.readouterr().err


def test_it_reads_one_snapshot_while_the_show_goes_on(night, controller):
    def play_on(_):
        buy(controller)
        controller.play.unbox()

    report = check_ledger(night, lambda share: share and play_on(share))
    assert (report.orders, report.found, controller.ledger.last_number) == (5, 0, 10)


def test_many_problems_are_counted_but_not_all_listed(folder):
    build_ledger(folder, MAX_LISTED + 5, night=50)
    assert not check_ledger(folder).found
    alter(folder, "UPDATE orders SET amount = 1")
    report = check_ledger(folder)
    assert (report.found, report.lines()[-1]) == (MAX_LISTED + 5, "… and 5 more.")


@pytest.mark.parametrize("turtles", [("blue",), ()])
def test_a_continuation_must_start_where_the_earlier_order_ended(controller, turtles):
    buy(controller, packs=1)
    bags(controller, "red")
    controller.sales.continue_order(1)
    controller.ledger.append([2], Start(turtles=turtles))
    controller.ledger.append([2], Draw(colour="pink", manual=True))
    assert check_ledger(controller.folder).lines() == [
        "Order #2: It does not start where order #1 ended."
    ]
