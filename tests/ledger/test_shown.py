from tests.support import bags, buy, settle, wait
from turtlebox.control.settings import Preferences
from turtlebox.ledger.search import Filter
from turtlebox.ledger.standings import Hauls
from turtlebox.ledger.summary import totals_of


def test_rows_and_totals_leave_out_turtles_still_in_their_bags(controller):
    buy(controller, packs=1)
    controller.play.unbox()
    with controller.shown_ledger.snapshot() as for_a_task:
        for ledger in (controller.shown_ledger, for_a_task):
            row = ledger.row(1)
            assert (row.status, row.opened, row.turtles) == ("playing", 0, {})
            assert ledger.order(1).draws == []
            assert ledger.order(1).revealed_seed is None
            assert (totals_of(ledger, Filter()).turtles, Hauls(ledger).largest()) == (0, [])
    settle(controller)
    assert Hauls(controller.shown_ledger).largest() == [1]
    assert totals_of(controller.shown_ledger, Filter()) == totals_of(controller.ledger, Filter())


def test_changed_tells_of_every_change_to_the_shown_ledger(controller):
    rows = {}

    def follow(change):
        for was, row in change.rows:
            assert rows.get(row.number) == was
            rows[row.number] = row
        if change.many:
            rows.update((row.number, row) for row in controller.shown_ledger.rows())

    controller.changed.connect(follow)
    play, orders = controller.play, controller.orders
    buy(controller, packs=12), buy(controller), buy(controller)
    for command in (
        play.fill,
        lambda: orders.refund(1, reason="", amount=5, ships=True, void=False),
        play.skip,
        play.next,
        lambda: orders.hold(2),
        play.fill,
        lambda: orders.refund(3, reason="", amount=5, ships=False, void=True),
    ):
        command()
        for _ in range(3):
            assert list(rows.values()) == list(controller.shown_ledger.rows())
            wait(controller, 0.5)


def test_of_equal_hauls_the_latest_is_first(controller):
    controller.settings.update(Preferences, real_bags=True)
    for _ in range(3):
        buy(controller, packs=1)
        controller.play.next()
        bags(controller, "red")
        settle(controller)
    assert [haul.number for haul in controller.playback.scene.best] == [3, 2, 1]


def test_the_best_hauls_are_found_without_reading_the_queue(controller):
    def steps():
        counted = []
        ledger.db.set_progress_handler(lambda: counted.append(1), 1)
        Hauls(ledger)
        return len(counted)

    ledger = controller.shown_ledger
    buy(controller)
    steps()  # The first time also reads the schema.
    with_one = steps()
    for _ in range(20):
        buy(controller)
    assert steps() == with_one
