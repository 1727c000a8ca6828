"""Orders in each state that a receipt can describe."""

from turtlebox.game.entries import Draw, Purchase, Refund, Start, TopUp, Undo
from turtlebox.game.order import Order
from turtlebox.game.rules import CLASSIC, Deal, Rules

SEED = bytes(range(32)).hex()
VOID = Refund(reason="asked", amount=0, ships=False, void=True)


def new_order(rules=CLASSIC, **changes):
    terms = {"buyer": "小玥", "packs": 10, "wishes": ("red",), "phrase": "好运来🐢", "seed": SEED}
    return Order(42, rules, Purchase(amount=1990, currency="CNY", stream=1, **terms | changes))


def playing():
    order = new_order()
    order.fill()
    return order


def finished():
    order = new_order()
    order.finish()
    return order


def topped_up(rules=CLASSIC):
    order = new_order(rules)
    order.fill()
    order.add(TopUp(packs=5, amount=995))
    order.finish()
    return order


def continued(rules):
    order = new_order(rules, wishes=("red", "blue"), phrase="520131", continues=41)
    order.add(Start(turtles=("green", "pink")))
    order.finish()
    return order


def voided():
    order = playing()
    order.add(VOID)
    return order


def voided_unopened():
    order = new_order()
    order.add(VOID)
    return order


def manual():
    """With a top-up that an undo moved back."""
    order = new_order(packs=3)
    order.extend(Draw(colour=colour, manual=True) for colour in ("red", "blue", "pink"))
    order.extend([TopUp(packs=1, amount=200), Undo()])
    order.extend(Draw(colour=colour, manual=True) for colour in ("blue", "cyan", "pink", "white"))
    return order


def capped():
    """Its awards reach the deal's maximum."""
    order = new_order(Rules(deals=(Deal(10, free_packs=1, maximum=16),)), phrase="481516")
    order.finish()
    return order


def in_messages(code):
    """`code` as it arrives from chat apps, keyboards and scanners."""
    return [
        f"看这里 https://example.com/a?b=1#{code}\n",
        f" {code[:60]}\r\n{code[60:]} ",
        f"你的核验码是{code}。谢谢",
        f"{code} thanks",
        f"{code}\n21:04",
        f"{code}（订单 #1）",
        f"{code}AA",
        f"{{微笑}} {code} {code}",
        f"TB2024-0517-{'8' * 60} {code}",
        f"{code[:70]} 没发全，再发一次 {code}",
        code.replace("-", "－"),
        code.replace("-", "–"),
        "\u200b".join(code),
    ]
