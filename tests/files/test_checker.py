"""The checking page in a real Chromium, held to the game."""

import hashlib
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.browser import chromium_page
from tests.files import receipts
from tests.game.strategies import any_rules
from tests.support import SAMPLES, cases, turtlebox
from turtlebox.common.language import in_language
from turtlebox.files.checker import checker_page
from turtlebox.files.order_code import OrderInputs, code_of, write_code
from turtlebox.files.receipt import receipt_json, receipt_of
from turtlebox.files.rule_file import parse_rules
from turtlebox.files.rule_keys import keys_of, rules_from
from turtlebox.files.verify import verify
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.draws import spell_out
from turtlebox.game.entries import Start, TopUp
from turtlebox.game.play import TopUpAt
from turtlebox.game.rules import CLASSIC, Deal, Prize, Rules
from turtlebox.stage.graphics.seal import seal_svg

HTML = "<img src=x onerror=alert(1)>"
REPLAY = """async (texts) => JSON.stringify(await Promise.all(texts.map(async (text) => {
    const { game, steps } = await replayOrder((await readOrders(text))[0], false, () => {});
    const awards = game.awards.map(({ capped, ...award }) => award);
    return [steps.map((step) => step.colour.name), awards, Object.fromEntries(game.prizes)];
})))"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("核对 页") / "check.html"
    assert turtlebox("checker", path).returncode == 0
    return path


@pytest.fixture(scope="module")
def phone():
    with chromium_page(viewport={"width": 390, "height": 844}, locale="en-GB") as page:
        yield page


@pytest.fixture
def page(phone, file):
    phone.goto("about:blank")
    phone.goto(file.as_uri())
    return phone


def replayed(page, texts):
    return json.loads(page.evaluate(REPLAY, texts))


def check(page, text):
    """The problem that the page shows for pasted text, or "" once it shows a result."""
    page.evaluate("(text) => check(text)", text)
    shown = [page.is_visible(part) for part in ("#problem", "#result")]
    assert shown in ([True, False], [False, True])
    assert shown[1] or page.text_content("#seal") == page.text_content("#turtles") == ""
    return page.text_content("#problem")


def test_a_link_shows_the_seal_and_the_haul_and_nothing_else_is_loaded(phone, file):
    order, requests = receipts.finished(), []
    phone.goto("about:blank")
    phone.on("request", lambda request: requests.append(request.url))
    phone.goto(f"{file.as_uri()}#{code_of(order)}")
    phone.wait_for_selector("#turtles")
    assert phone.inner_text("#seal") == order.seal
    assert phone.inner_text("#turtles") == str(order.state.opened)
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    assert len([url for url in requests if not url.startswith("data:")]) == 1
    assert file.stat().st_size < 150 * 1024
    assert "default-src 'none'" in phone.get_attribute("meta[http-equiv]", "content")


def with_number(number, rules=CLASSIC):
    order = receipts.new_order(rules, phrase=number)
    order.finish()
    return order


def tick_all(page):
    for box in page.locator(".check input:visible").all():
        box.check()


def is_confirmed(page):
    return page.inner_text("#haul-title") == "What you should get"


def test_the_buyer_ticks_every_input_and_then_steps_through_the_packs(page):
    order = receipts.topped_up()
    page.fill("#input", f"给你 https://example.com/check#{code_of(order)} 请查收")
    page.click("form button")
    page.wait_for_selector("#checks label")
    assert order.phrase in page.inner_text(".check.phrase")
    assert f"+5 after pack {order.top_ups[0].after}" in page.inner_text(".check.packs")
    for box in page.locator(".check input").all():
        assert page.inner_text("#intro-title") == "Not checked yet"
        assert "Not confirmed" in page.inner_text("#standing")
        box.check()
    assert is_confirmed(page)
    assert f"Then {order.state.opened} is the right number" in page.inner_text("#verdict")
    page.click("#forward")
    assert page.inner_text("#step").startswith(f"Pack 2: {order.draws[1].title()}")
    assert page.locator("#table img").count() == 2
    page.click("#language")
    assert f"应该是 {order.state.opened} 只" in page.inner_text("#verdict")
    page.click("#differs")
    assert "向平台" in page.inner_text("#verdict")


def test_the_buyer_types_her_own_number(page):
    assert check(page, code_of(with_number("418516"))) == ""
    tick_all(page)
    assert not is_confirmed(page)
    page.fill("#number", "481516")
    assert page.inner_text("#number-verdict") == "Not the same: this code has 418516."
    assert page.inner_text("#intro-title") == "This is not the order that you saw"
    assert "ask the streamer" in page.inner_text("#verdict")
    assert not is_confirmed(page)
    page.click("#no-number")
    assert not is_confirmed(page)
    page.fill("#number", "４１８ 516")
    assert is_confirmed(page)


def test_a_number_that_was_left_out_is_noticed(page):
    assert check(page, code_of(with_number(""))) == ""
    tick_all(page)
    page.fill("#number", "481516")
    assert "no lucky number" in page.inner_text("#number-verdict")
    page.click("#no-number")
    assert is_confirmed(page)


def test_every_input_that_can_change_the_haul_is_in_sight(page):
    base = OrderInputs(seed=receipts.SEED, rules=CLASSIC, packs=10, start=("red", "blue"))
    deals = [
        Deal(10, free_packs=1),
        Deal(10, minimum=30),
        Deal(10, max_bonus=5),
        Deal(10, maximum=20),
        Deal(9, maximum=20),
    ]
    other_rules = [
        Rules(rewards=Rewards(line=2)),
        Rules(crossing_lines="all"),
        Rules(family_pays_clear=True),
        Rules(table="none"),
        Rules(colours=TEN_COLOURS[::-1]),
        Rules(colours=(replace(TEN_COLOURS[0], weight=2), *TEN_COLOURS[1:])),
        *(Rules(deals=(deal,)) for deal in deals),
    ]
    orders = [
        base,
        replace(base, start=()),
        replace(base, start=("red", None, "blue")),
        replace(base, packs=11),
        replace(base, wishes=("red",)),
        replace(base, top_ups=(TopUpAt(1, 1),)),
        replace(base, top_ups=(TopUpAt(2, 1),)),
        *(replace(base, rules=rules) for rules in other_rules),
    ]
    pictures = set()
    for order in orders:
        assert check(page, write_code(order)) == ""
        pictures.add(page.locator("#checks").screenshot())
    assert len(pictures) == len(orders)


def test_a_voided_order_says_so_first_and_is_never_owed(page):
    assert check(page, code_of(receipts.voided())) == ""
    assert page.inner_text("#intro-title") == "This order was voided"
    tick_all(page)
    assert page.inner_text("#intro-title") == "This order was voided"
    assert page.inner_text("#haul-title") == "Opened before it was voided"


def test_a_capped_order_says_so(page):
    assert check(page, code_of(receipts.capped())) == ""
    assert page.inner_text("#turtles") == "16"
    assert "At most 16 turtles for 10 bought" in page.inner_text(".check.deal")
    assert "reached its cap" in page.inner_text("#sum")


def test_a_code_is_found_among_other_words(page):
    order = receipts.finished()
    for text in receipts.in_messages(code_of(order)):
        assert check(page, text) == "", text
        assert page.inner_text("#seal") == order.seal


def test_she_chooses_between_two_codes(page):
    second = receipts.capped()
    assert "2 codes" in check(page, f"{code_of(receipts.finished())}\n{code_of(second)}")
    page.click("#choices button:last-child")
    page.wait_for_selector("#turtles")
    assert page.inner_text("#turtles") == "16"


def test_a_reload_and_an_empty_check_keep_the_last_order(page, file):
    page.goto(f"{file.as_uri()}#{code_of(receipts.finished())}")
    page.wait_for_selector("#turtles")
    assert check(page, code_of(receipts.capped())) == ""
    page.click("form button")
    assert page.is_visible("#nothing-pasted")
    assert page.inner_text("#turtles") == "16"
    page.reload()
    page.wait_for_selector("#turtles")
    assert page.inner_text("#turtles") == "16"


@pytest.mark.parametrize("scripts_run", [True, False])
def test_an_old_browser_is_told_so(phone, file, scripts_run):
    with phone.context.browser.new_context(java_script_enabled=scripts_run) as context:
        old = context.new_page()
        old.add_init_script("delete Object.fromEntries")
        old.goto(f"{file.as_uri()}#{code_of(receipts.finished())}")
        assert "too old" in old.inner_text("#problem")
        assert "太旧" in old.inner_text("#problem")
        assert not old.is_visible("form")


@pytest.mark.parametrize(
    ("phrase", "claim"),
    [("482913", "could not choose"), ("", "no lucky number"), ("好运", "look alike")],
)
def test_it_claims_only_what_the_phrase_proves(page, phrase, claim):
    assert check(page, code_of(with_number(phrase))) == ""
    claims = page.inner_text("#claims")
    assert claim in claims
    assert ("could not choose" in claims) == phrase.isdigit()


def test_the_worked_cases(page):
    worked = [*cases("orders.json"), *cases("deals.json")]
    texts = []
    for case in worked:
        rules = parse_rules(case["rules_file"].encode()) if "rules_file" in case else None
        rules = keys_of(rules or rules_from(case.get("rules", {})))
        receipt = {
            "format": 2,
            "mode": "manual",
            "seal": None,
            "seed": None,
            "void": False,
            "top_ups": [],
        }
        texts.append(json.dumps(case | receipt | {"rules": rules}))
    assert [awards for _, awards, _ in replayed(page, texts)] == [case["awards"] for case in worked]


def test_every_sample_receipt_and_every_state_of_an_order_holds(page):
    for sample in SAMPLES.glob("receipt-*.json"):
        assert check(page, sample.read_text(encoding="utf-8")) == ""
        assert page.inner_text("#turtles") == str(json.loads(sample.read_bytes())["opened"])
    for code in (SAMPLES / "receipt-codes-v1.txt").read_text(encoding="utf-8").split():
        assert check(page, code) == ""
        assert f"{page.inner_text('#turtles')} turtle" in "".join(verify(code.encode()).details)
    for order, intro in [
        (receipts.playing(), "not over"),
        (receipts.voided(), "was voided"),
        (receipts.voided_unopened(), "was voided"),
        (receipts.manual(), "real bags"),
    ]:
        assert check(page, f"小玥 21:04\n{receipt_json(order)}对吗？") == ""
        assert intro in page.inner_text("#intro")
        assert page.inner_text("#turtles") == str(order.state.opened)


def random_order(rules, chance):
    """Perhaps a continuation, topped up, or voided; always voided if it runs long."""
    packs, ids = chance.randint(1, 14), [colour.id for colour in rules.table_colours]
    wishes = chance.sample(ids, chance.randint(0, min(rules.deal_for(packs).wishes, len(ids))))
    phrase = chance.choice(["", "482913", "好运 é🐢"])
    terms = {"packs": packs, "wishes": tuple(wishes), "phrase": phrase}
    order = receipts.new_order(rules, seed=chance.randbytes(32).hex(), **terms)
    if chance.random() < 0.3:
        order = receipts.new_order(rules, seed=chance.randbytes(32).hex(), continues=1, **terms)
        left = chance.sample(ids, min(len(ids), chance.randint(1, 8)))
        cells = chance.sample([*left, *[None] * (9 - len(left))], 9)
        order.add(Start(turtles=tuple(cells if rules.has_table else left)))
    while not order.over:
        if chance.random() < 0.03 and (order.draws or len(wishes) < 2):
            order.add(TopUp(packs=chance.randint(1, 9), amount=0))
        order.unbox()
        if not order.over and (chance.random() < 0.005 or len(order.draws) > 40):
            order.add(receipts.VOID)
    return order


def test_random_orders_replay_from_their_codes_and_receipts(page):
    orders, chance = [], random.Random(0)

    @settings(max_examples=80)
    @given(st.sampled_from([2, 6]).flatmap(any_rules))
    def play(rules):
        orders.extend(random_order(rules, chance) for _ in range(4))

    play()
    played = list(map(receipt_of, orders))
    expected = [[each["draws"], each["awards"], each.get("prizes", {})] for each in played]
    assert replayed(page, list(map(code_of, orders))) == expected
    assert replayed(page, list(map(json.dumps, played))) == expected
    assert len(orders) >= 300
    assert {award["kind"] for each in played for award in each["awards"]} == set(AwardKind)


def test_the_seal_the_names_and_unseen_characters_are_as_in_the_app(page):
    seals = [hashlib.sha256(bytes([n])).hexdigest() for n in range(64)]
    assert page.evaluate("(seals) => seals.map(sealSvg)", seals) == list(map(seal_svg, seals))
    phrases = ["好\u200b运\u2060", " 好 运\u3164", "8\ufe0f8\xa0", "好 运 🐢"]
    assert page.evaluate("(all) => all.map(revealUnseen)", phrases) == list(map(spell_out, phrases))
    with in_language("zh"):
        assert page.evaluate("[...BUILT_IN].map(([id, [, name, hex]]) => [id, name, hex])") == [
            [colour.id, colour.label, colour.hex] for colour in TEN_COLOURS
        ]
        labels = [kind.label for kind in AwardKind]
        assert page.evaluate("AWARDS.map((kind) => TEXTS[kind][1])") == labels


def test_a_damaged_oversized_or_newer_code_is_refused(page):
    code = code_of(receipts.finished())
    changed = code[:30] + ("B" if code[30] == "A" else "A") + code[31:]
    too_many_wishes = OrderInputs(
        seed=receipts.SEED, rules=CLASSIC, packs=1, wishes=("red", "blue")
    )
    for text in (changed, code[:-1], code[:60], "TB1-", write_code(too_many_wishes)):
        assert "damaged" in check(page, text)
    assert "no code" in check(page, HTML)
    assert "no code" in check(page, "TB2024-" + "8" * 60)
    assert "newer" in check(page, code.replace("TB1", "TB3", 1))
    page.evaluate("check('A'.repeat(17 << 20))")
    assert "too long" in page.inner_text("#problem")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bonus": 99}, "miscounted"),
        ({"phrase": "别的"}, "gives other turtles"),
        ({"seal": "0" * 64}, "its own seal"),
        ({"seed": None}, "its own seal"),
        ({"prizes": {"大龟": 1}}, "miscounted"),
        ({"packs": "10"}, "damaged or incomplete."),
        ({"format": 3}, "newer"),
        ({"rules": {"rewards": {"corners": 9}}}, "newer"),
    ],
)
def test_an_altered_receipt_is_refused(page, change, message):
    assert message in check(page, json.dumps(receipt_of(receipts.finished()) | change))


def test_what_a_code_holds_stays_text(page):
    colours = (Colour("own", HTML, "#123456"), *TEN_COLOURS)
    rules = replace(CLASSIC, colours=colours, prizes=(Prize(HTML, turtles=1),))
    order = receipts.new_order(rules, wishes=("own",), phrase=f"{HTML}\u200b")
    order.finish()
    assert check(page, code_of(order)) == ""
    assert f"{HTML}<U+200B>" in page.inner_text("#checks")
    assert page.inner_text("#prizes") == f"Prizes: {HTML} × 1"
    assert page.locator("img[src=x]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_rules_that_never_end_are_given_up_on(page):
    endless = Rules(rewards=Rewards(lucky=100, pair=100))
    code = write_code(OrderInputs(seed=receipts.SEED, rules=endless, packs=10, wishes=("red",)))
    assert "has not ended after 25,100 packs" in check(page, code)
    page.click("#keep-going")
    page.wait_for_selector("#working")
    assert check(page, code_of(receipts.finished())) == ""


@pytest.mark.parametrize(("scheme", "shown"), [("https", "#turtles"), ("http", "#problem")])
def test_it_works_over_https_and_says_why_not_over_http(page, scheme, shown):
    address = f"{scheme}://checker.test/"
    page.route(address, lambda route: route.fulfill(body=checker_page(), content_type="text/html"))
    page.goto(f"{address}#{code_of(receipts.finished())}")
    page.wait_for_selector(shown)
    assert ("plain http" in page.text_content("#problem")) == (scheme == "http")
