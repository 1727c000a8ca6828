from tests.support import buy
from turtlebox.ledger import todo
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.todo import Kind


def kinds(ledger):
    return [question.kind for question in todo.open_questions(ledger)]


def test_questions_are_listed_by_kind_with_their_facts(folder):
    with Ledger.open(folder) as ledger, ledger.transaction():
        todo.ask(ledger, Kind.STOCK, "red", facts=[1, 2])
        todo.ask(ledger, Kind.REFUND, "a", 7)
    with Ledger.read(folder) as ledger:
        assert kinds(ledger) == [Kind.REFUND, Kind.STOCK]
        assert todo.open_questions(ledger, Kind.STOCK)[0].facts(list[int]) == [1, 2]
        assert todo.orders_in_question(ledger) == {7}


def test_an_answered_question_is_asked_again_only_once_it_is_forgotten(folder):
    with Ledger.open(folder) as ledger, ledger.transaction():
        todo.ask(ledger, Kind.STOCK, "red")
        todo.answer(ledger, Kind.STOCK, "red")
        todo.ask(ledger, Kind.STOCK, "red")
        assert todo.count(ledger) == 0
        todo.forget(ledger, Kind.STOCK, ["red"])
        todo.ask(ledger, Kind.STOCK, "red")
        assert todo.count(ledger) == 1


def test_an_unclear_wish_waits_through_the_end_of_a_stream(controller):
    buy(controller, ask_wish=True, note="红或蓝")
    controller.orders.end_stream()
    (question,) = todo.open_questions(controller.ledger)
    assert question.number == 1
    assert question.facts(str) == "红或蓝"
