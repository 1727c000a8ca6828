import json
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from tests.inputs.http.client import Answer, meanwhile, serving, until
from tests.support import buy, settle
from turtlebox.control.controller import open_controller
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import SalesSettings
from turtlebox.game.entries import Edit
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import Deal, Rules
from turtlebox.inputs.http.purchases import sell
from turtlebox.ledger.refs import numbers_bought_from

FULL = {"lucky": "红色", "phrase": "暴富", "amount": 1990, "ref": "chat-1"}


def test_a_buyer_and_a_phrase_may_be_json_numbers(api):
    order = api.buy(buyer=10086, phrase=481516).json
    assert order["buyer"] == "10086"
    assert order["phrase"] == "481516"


def test_a_purchase_is_stored_before_it_is_answered(api, controller):
    order = api.buy(**FULL).json
    stored = controller.ledger.order(1)
    assert order.pop("created") == stored.purchase.at.isoformat(timespec="milliseconds")
    assert order == {
        "number": 1,
        "ref": "chat-1",
        "buyer": "小玥",
        "packs": 10,
        "lucky": "red",
        "wishes": ["red"],
        "continues": None,
        "prizes": {},
        "amount": 1990,
        "currency": stored.purchase.currency,
        "status": "waiting",
        "refunded": 0,
        "opened": 0,
        "bonus": 0,
        "phrase": "暴富",
        "seal": stored.seal,
    }
    assert stored.source == "api:chat-1"


def test_values_are_read_as_bots_and_people_send_them(api):
    by_query = api.call(
        "/api/buy", {"buyer": " A&B\u202e ", "packs": "１０", "lucky": "", "ref": 7}
    )
    body = {"buyer": "A&B", "packs": "10", "lucky": None, "amount": "", "ref": 7}
    by_json = api.call("/api/buy", body=json.dumps(body).encode("utf-8-sig"))
    assert by_query.json == by_json.json
    assert (by_json.json["buyer"], by_json.json["packs"]) == ("A&B", 10)


def test_several_wishes_and_a_continuation(api, controller):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(packs=10, wishes=2),)))
    first = api.buy(lucky="红，blue").json
    assert (first["lucky"], first["wishes"]) == ("red", ["red", "blue"])
    assert api.buy(packs=9, lucky="red,blue").status == 400
    api.buy(buyer="阿白")
    again = [api.call("/api/buy", "buyer=小玥&packs=1&continues=1&ref=r").json for _ in range(2)]
    assert [(each["number"], each["continues"]) for each in again] == [(3, 1)] * 2
    assert api.buy(packs=1, ref="r").error.endswith("differs in: continues.")
    statuses = [api.buy(continues=number).status for number in (1, 99, 0, 10**25, "x")]
    assert statuses == [409, 400, 400, 400, 400]


def test_an_unescaped_address_is_read_as_typed(api):
    order = api.call("/api/buy", "buyer=小玥%20🐢&packs=1&lucky=红").json
    assert (order["buyer"], order["lucky"]) == ("小玥 🐢", "red")


def test_a_repeat_adds_nothing_but_calls_without_a_ref_do(api, controller):
    first, again = api.buy(**FULL), api.buy(**FULL | {"lucky": "RED"})
    assert first.json == again.json
    assert [each.headers["Idempotent-Replayed"] for each in (first, again)] == ["false", "true"]
    assert [api.buy().json["number"] for _ in range(2)] == [2, 3]


def test_repeats_at_the_same_moment_make_one_order(api, controller):
    sent = [api.send("/api/buy", {"buyer": "a", "packs": 1, "ref": "r"}) for _ in range(12)]
    assert {meanwhile(Answer.read, each).json["number"] for each in sent} == {1}
    assert controller.ledger.last_number == 1


def test_other_contents_under_a_ref_are_refused_by_name(api, controller):
    api.buy(**FULL)
    for name, value in {"buyer": "x", "packs": 9, "lucky": "", "phrase": "", "amount": 1}.items():
        answer = api.buy(**FULL | {name: value})
        assert answer.status == 409
        assert answer.error.endswith(f"order #1, which differs in: {name}.")
    assert controller.ledger.last_number == 1


def test_a_ref_outlasts_restarts_edits_links_and_new_prices(qapp, folder):
    with open_controller(folder) as controller, serving(controller) as api:
        api.buy(ref="1234", lucky="red")
        controller.orders.edit(
            1, Edit(buyer="Moon", packs=3, wishes=("blue",), ref="77001234", source="shop:k:1")
        )
        controller.settings.update(
            SalesSettings, prices=PriceList(tiers=(Tier(packs=1, price=777),))
        )
    with open_controller(folder) as controller, serving(controller) as api:
        again = api.buy(ref="1234", lucky="red").json
        assert (again["number"], again["buyer"], controller.ledger.last_number) == (1, "Moon", 1)


def test_finding_a_ref_reads_no_other_orders(controller):
    statements = []
    controller.ledger.db.set_trace_callback(statements.append)
    numbers_bought_from(controller.ledger, "api:x")
    plan = list(controller.ledger.query(f"EXPLAIN QUERY PLAN {statements[0]}"))
    assert [step[-1].split()[0] for step in plan] == ["SEARCH"]


def test_a_ref_that_the_operator_entered_is_that_order(api, controller):
    buy(controller, "阿白", 5, ref="9001")
    buy(controller, "小玥", 10, ref="9001")
    assert api.buy(ref="9001", buyer="阿白", packs=5).json["number"] == 1
    assert api.buy(ref="9001", packs=6).status == 409
    assert controller.ledger.last_number == 2


def test_a_repeat_gives_no_result_away(api, controller):
    api.buy(ref="r", packs=9)
    controller.play.fill()
    assert (
        controller.writer.order.state.opened,
        api.buy(ref="r", packs=9).json["opened"],
    ) == (9, 0)
    settle(controller)
    assert api.buy(ref="r", packs=9).json["opened"] == 9


def test_bad_purchases_name_their_cause_and_store_nothing(api, controller):
    for fields, cause in [
        ({"buyer": ""}, "“buyer” is missing"),
        ({"buyer": " \u202e"}, "name"),
        ({"buyer": "龟" * 65}, "at most 64"),
        ({"buyer": ["a"]}, "“buyer” must be text"),
        ({"packs": None}, "“packs” is missing"),
        *(({"packs": packs}, "1 to 9,999") for packs in (0, -1, 10_000, 10**25)),
        *(({"packs": packs}, "whole number") for packs in (True, 1.5, "ten", "1_0", "9" * 5000)),
        ({"amount": "19.9"}, "“amount” must be a whole number"),
        ({"amount": -1}, "negative"),
        ({"lucky": "mauve"}, "no colour “mauve”"),
        ({"phrase": "x" * 65}, "at most 64"),
        ({"ref": "x" * 129}, "at most 128"),
        ({"luky": "red"}, "no field “luky”"),
        ({"seed": "00"}, "no field “seed”"),
    ]:
        answer = api.buy(**fields)
        assert answer.status == 400, fields
        assert cause in answer.error
    assert controller.ledger.last_number == 0
    assert api.buy(buyer="龟" * 64, packs=9_999).status == 200


def test_the_operator_hears_once_of_a_buyer_past_the_cap(api, controller):
    errors = []
    controller.error_reported.connect(errors.append)
    controller.settings.save(replace(controller.settings.get(SalesSettings), spending_cap=3000))
    assert [api.buy(amount=2000, ref=ref).status for ref in "abb"] == [200] * 3
    (warning,) = errors
    assert "#2" in warning
    assert "40.00" in warning


def test_a_ledger_that_cannot_be_written_is_neither_success_nor_bad_input(api, controller, folder):
    controller.ledger.db.execute("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(folder.ledger, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        answer = api.buy(ref="r")
    assert answer.status == 503
    assert folder.ledger.name in answer.error
    assert api.buy(ref="r").json["number"] == 1


def test_a_bug_is_reported_and_the_server_goes_on(api, controller, monkeypatch, qtbot):
    fault = KeyError("bug")

    def broken(request):
        raise fault

    with qtbot.capture_exceptions() as reported, monkeypatch.context() as patch:
        patch.setattr(controller.sales, "buy", broken)
        assert api.buy().status == 500
        until(lambda: reported)
    assert reported[0][1] is fault
    assert api.buy().status == 200


def test_leaving_the_amount_out_means_the_price_list(api):
    assert api.buy(ref="r", amount=1).status == 200
    assert (api.buy(ref="r").status, api.buy(ref="r", amount=1).status) == (409, 200)


@pytest.mark.parametrize(
    ("second", "outcome"),
    [
        ({"ref": "b"}, 2),
        ({"ref": "a"}, 1),
        ({"ref": "a", "packs": 2}, "differs"),
        ({"wishes": ("x",)}, "no colour"),
    ],
)
def test_calls_that_share_a_commit_each_get_their_own_answer(controller, second, outcome):
    calls = [{"ref": "a"}, second, {}]
    sales = sell(
        controller, [PurchaseRequest(**{"buyer": "A", "packs": 1} | call) for call in calls]
    )
    assert sales[0][0]["number"] == 1
    assert sales[2][0]["number"] == controller.ledger.last_number == (3 if outcome == 2 else 2)
    assert (
        outcome in str(sales[1]) if isinstance(outcome, str) else sales[1][0]["number"] == outcome
    )
