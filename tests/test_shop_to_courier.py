"""A night of 200 orders, half typed and half from a shop file that grows and has refunds."""

import random
from datetime import timedelta
from typing import NamedTuple

import openpyxl
import pytest
import zxingcpp
from PIL import Image

from tests.files.orders.files import as_xlsx, take
from tests.files.orders.test_matching import play_all, ref, row, shop
from tests.support import buy
from turtlebox.cli.main import main
from turtlebox.control import purchases
from turtlebox.control.answers import Answers, Pair
from turtlebox.files.orders.typed_orders import waiting_rows
from turtlebox.game.entries import now
from turtlebox.ledger import todo
from turtlebox.ledger.parcels import ParcelStatus, all_parcels
from turtlebox.ledger.todo import Kind

ORDERS, DOWNLOADS = 200, 5
WISHES = {"red": "红色", "blue": "蓝色", "pink": "粉色", "green": "绿色", None: ""}


class Bought(NamedTuple):
    at: int
    account: int
    nickname: str
    shop_name: str
    packs: int
    wish: str | None
    typed: bool
    refunded: bool

    def row(self, so_far):
        """A refund shows in the download after the one that first has the order."""
        refunded = self.refunded and self.at < so_far - ORDERS // DOWNLOADS
        return row(
            self.at,
            self.shop_name,
            self.packs,
            account=f"u{self.account}",
            wish=WISHES[self.wish],
            ago=ORDERS - self.at,
            refund="退款成功" if refunded else "-",
        )


def a_night(seed):
    """In the shop, a third of the buyers have their nickname, a third stars, a third another."""
    chance = random.Random(seed)
    names = ["".join(chr(chance.randint(0x4E00, 0x5FFF)) for _ in range(3)) for _ in range(140)]
    typed = set(chance.sample(range(ORDERS), ORDERS // 2))
    refunded = set(chance.sample(range(ORDERS - ORDERS // DOWNLOADS), 10))
    night = []
    for at in range(ORDERS):
        name = names[account := chance.randrange(len(names))]
        in_shop = (name, f"{name[0]}**", f"tb{account}x")[account % 3]
        packs, wish = chance.choice([10, 10, 5]), chance.choice(list(WISHES))
        night.append(Bought(at, account, name, in_shop, packs, wish, at in typed, at in refunded))
    return night


def settle_rows(controller, numbers):
    """She accepts the single fits, and asks the buyers about the rest. Returns both counts."""
    answers, by_click, by_hand = Answers(controller), 0, 0
    while rows := waiting_rows(controller.ledger):
        if singles := [each for each in rows if each.is_single][:20]:
            for each in singles:
                assert each.fit.number == numbers.get(each.line.ref), "a stranger's order"
            answers.link([Pair(each.line, each.fit.number) for each in singles])
            by_click += len(singles)
        elif new := [each.line for each in rows if each.is_new][:20]:
            assert not any(line.ref in numbers for line in new), "a typed order would be doubled"
            answers.queue(new)
        elif (line := rows[0].line).ref in numbers:
            answers.link([Pair(line, numbers[line.ref])])
            by_hand += 1
        else:
            answers.queue([line])
            by_hand += 1
    return by_click, by_hand


def settle_questions(controller):
    for question in todo.open_questions(controller.ledger, Kind.REFUND):
        amount = controller.ledger.row(question.number).amount
        controller.orders.refund(question.number, reason="", amount=amount, ships=False, void=True)
    for question in todo.open_questions(controller.ledger, Kind.NAMESAKE):
        order = controller.ledger.row(question.number)
        controller.shipping.answer_namesake(order.number, order.buyer_id)


def run(controller, night, monkeypatch):
    numbers, counts, step = {}, [], ORDERS // DOWNLOADS
    for so_far in range(step, ORDERS + 1, step):
        for each in night[so_far - step : so_far]:
            if each.typed:
                typed_at = now() - timedelta(minutes=ORDERS - each.at, seconds=-40)
                with monkeypatch.context() as patched:
                    patched.setattr(purchases, "now", lambda at=typed_at: at)
                    order = buy(controller, each.nickname, each.packs, lucky=each.wish)
                numbers[ref(each.at)] = order.number
        take(controller, shop(*(each.row(so_far) for each in reversed(night[:so_far]))))
        counts.append(settle_rows(controller, numbers))
        settle_questions(controller)
        play_all(controller)
    return [sum(each) for each in zip(*counts, strict=True)]


@pytest.fixture
def played(controller, monkeypatch):
    night = a_night(seed=1)
    run(controller, night, monkeypatch)
    return {ref(each.at): each for each in night}


def test_the_night_closes(controller, played, tmp_path):
    ledger = controller.ledger
    assert sorted(order.ref for order in ledger.rows()) == sorted(played)
    assert todo.count(ledger) == 0
    parcels = all_parcels(ledger)
    to_send = [each for each in played if not played[each].refunded]
    assert sorted(each for parcel in parcels for each in parcel.refs) == to_send
    accounts = [{played[each].account for each in parcel.refs} for parcel in parcels]
    assert all(len(each) == 1 for each in accounts)
    assert len(set.union(*accounts)) == len(parcels)

    for parcel in parcels[::20]:
        assert main(["parcels", "label", str(parcel.number), str(tmp_path / "label.png")]) == 0
        with Image.open(tmp_path / "label.png") as label:
            assert [code.text for code in zxingcpp.read_barcodes(label)] == [f"P{parcel.number}"]

    for parcel in parcels:
        controller.shipping.ship_with(parcel.number, f"77{parcel.number:016}", "中通")
    assert {parcel.status for parcel in all_parcels(ledger)} == {ParcelStatus.SHIPPED}
    template, sheet = tmp_path / "template.xlsx", tmp_path / "sheet.xlsx"
    template.write_bytes(as_xlsx(发货=[["快递单号", "订单编号", "快递公司"]]))
    assert main(["parcels", "export", str(sheet), "--template", str(template)]) == 0
    cells = list(openpyxl.load_workbook(sheet).active.values)
    assert sorted(each for _, each, _ in cells[1:]) == to_send
    assert main(["ledger", "check"]) == 0
