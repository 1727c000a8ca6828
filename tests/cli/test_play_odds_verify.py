import json

import pytest

from tests.files import receipts
from tests.game.cases import wishes_of
from tests.support import SAMPLES, cases, turtlebox
from turtlebox.cli.main import main
from turtlebox.files.order_code import code_of

RECEIPT = SAMPLES / "receipt-v1.json"


@pytest.fixture
def run(capsys):
    def run(*args):
        code = main([*map(str, args)])
        return code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "case", cases("orders.json") + cases("deals.json"), ids=lambda case: case["why"]
)
def test_play_gives_each_known_order_and_verify_accepts_it(run, tmp_path, case):
    args = ["play", "--json", "--packs", case["packs"]]
    args += ["--lucky", ",".join(wishes_of(case))] if case["lucky"] else []
    if "start" in case:
        args += ["--start", ",".join(turtle or "-" for turtle in case["start"])]
    if "seed" in case:
        args += ["--seed", case["seed"], "--phrase", case["phrase"]]
    else:
        args += ["--draws", ",".join(case["draws"])]
    if "rules_file" in case:
        (tmp_path / "rules.toml").write_text(case["rules_file"], encoding="utf-8")
        args += ["--rules", tmp_path / "rules.toml"]
    code, out, _ = run(*args)
    receipt = json.loads(out)
    expected = {key: value for key, value in case.items() if key not in ("why", "rules_file")}
    assert code == 0
    assert {key: receipt[key] for key in expected} == expected
    assert receipt["mode"] == ("sealed" if "seed" in case else "manual")
    (tmp_path / "receipt.json").write_bytes(out.encode())
    assert run("verify", tmp_path / "receipt.json")[0] == 0


def test_play_and_verify_as_programs_store_nothing(tmp_path, folder):
    played = turtlebox("play", "--packs", "１０", "--lucky", "红色", "--phrase", "🐢", "--json")
    (tmp_path / "凭证.json").write_bytes(played.stdout.encode())
    checked = turtlebox("verify", tmp_path / "凭证.json", "--lang", "zh")
    assert (checked.returncode, checked.stdout.splitlines()[0]) == (0, "凭证核验通过。")
    assert not list(folder.path.iterdir())


def test_each_play_has_a_new_seed(run):
    assert len({json.loads(run("play", "--packs", 1, "--json")[1])["seed"] for _ in "ab"}) == 2


def test_draws_may_be_typed_in_chinese_or_be_none(run):
    out = run("play", "--packs", 5, "--draws", "红，BLUE、 绿色,", "--json")[1]
    assert json.loads(out)["draws"] == ["red", "blue", "green"]
    receipt = json.loads(run("play", "--packs", 5, "--draws", "", "--json")[1])
    assert (receipt["mode"], receipt["packs_left"]) == ("manual", 5)


def test_a_start_may_begin_with_an_empty_cell(run):
    out = run("play", "--packs", 1, "--start", "-,红", "--draws", "", "--json")[1]
    assert json.loads(out)["start"] == [None, "red", *[None] * 7]


def test_play_drops_what_cannot_be_seen_from_a_phrase(run):
    out = run("play", "--packs", 1, "--phrase", " 好\u200b运\u3000 来", "--json")[1]
    assert json.loads(out)["phrase"] == "好运 来"


def test_verify_takes_a_code_or_a_link_in_a_file_or_typed(run, tmp_path):
    order = receipts.finished()
    link = f"https://example.com/{'a' * 300}.html#{code_of(order)}"
    (tmp_path / "link.txt").write_text(f"{link}\r\n", encoding="utf-16")
    for given in (tmp_path / "link.txt", link, code_of(order)):
        code, out, _ = run("verify", given)
        assert code == 0
        assert f"{order.state.opened} turtles in all" in out
        assert f"Seal: {order.seal}" in out
    code, out, err = run("verify", link[:-1])
    assert (code, out) == (2, "")
    assert "damaged" in err


def test_odds_tell_the_deals_and_how_often_each_prize_comes(run):
    out = run("odds", "--packs", 10, "--lucky", "红，蓝", "--rules", "shop-deals", "--games", 2000)[
        1
    ]
    for words in ("Lucky colour: Red, Blue", "1 free pack", "Guarantee: once in", "大龟: once in"):
        assert words in out


def test_odds_as_json(run):
    args = ("odds", "--packs", 10, "--lucky", "红", "--games", 20_000, "--seed", 5, "--json")
    code, out, _ = run(*args)
    odds = json.loads(out)
    assert (code, odds["games"], round(odds["payback"], 2)) == (0, 20_000, 0.63)
    assert odds["mean"] == pytest.approx(19.56865, abs=4 * odds["stderr"])
    assert sum(int(n) * share for n, share in odds["distribution"].items()) == pytest.approx(
        odds["mean"]
    )
    rewards = {"lucky": 1, "hidden": 0, "pair": 1, "line": 5, "family": 5, "clear": 5}
    won = sum(rewards[kind] * count for kind, count in odds["awards"].items())
    assert 10 + won == pytest.approx(odds["mean"])
    assert run(*args)[1] == out


def test_odds_for_people_are_labelled_simulated(run):
    out = run("odds", "--packs", 1, "--rules", "hidden-turtle")[1]
    assert "Simulated: 1,000,000 orders" in out
    assert "Hidden turtle: once in" in out
    assert "█" in out


def test_verify_exits_1_and_names_the_field(run, tmp_path):
    path = tmp_path / "receipt.json"
    path.write_text(json.dumps(json.loads(RECEIPT.read_bytes()) | {"bonus": 999}))
    code, out, _ = run("verify", path)
    assert (code, out.splitlines()[0]) == (1, "The receipt does not hold at bonus.")
    code, out, _ = run("verify", path, "--json")
    assert (code, json.loads(out)["ok"], json.loads(out)["field"]) == (1, False, "bonus")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("play --packs 0", "1 to 9,999 packs"),
        ("play --packs 10000", "1 to 9,999 packs"),
        ("play --packs 1 --lucky mauve", "no colour “mauve”"),
        ("play --packs 1 --lucky 金龟 --rules hidden-turtle", "cannot be wished for"),
        ("play --packs 9 --lucky red,blue --rules shop-deals", "1 colour, not 2"),
        ("odds --packs 10 --lucky red,blue", "1 colour, not 2"),
        ("play --packs 1 --start mauve", "no colour “mauve”"),
        ("play --packs 1 --start 金龟 --rules hidden-turtle", "start with a hidden turtle"),
        ("play --packs 1 --start red,red --rules no-table", "at most one turtle of a colour"),
        (f"play --packs 1 --start {'red,' * 9}", "at least one is empty"),
        (f"play --packs 1 --start {'-,' * 9}red", "nine cells"),
        ("play --packs 1 --seed 12", "64 hexadecimal"),
        (f"play --packs 1 --phrase {'x' * 65}", "at most 64"),
        ("play --packs 1 --draws red,blue", "finished after 1"),
        ("play --packs 1 --draws red --phrase x", "no seed or phrase"),
        ("play --packs 1 --rules endless.toml", "never end"),
        ("odds --packs 1 --rules endless.toml", "never end"),
        ("odds --packs 1 --rules missing.toml", "no such file"),
        ("odds --packs 0", "1 to 9,999 packs"),
        ("odds --packs 1 --games 0", "1 to 1,000,000,000 orders"),
        ("odds --packs 1 --seed -1", "cannot be negative"),
        ("verify endless.toml", "not a whole receipt"),
        ("verify missing.json", "no such file"),
    ],
)
def test_bad_input_exits_2_with_one_message(run, tmp_path, monkeypatch, line, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "endless.toml").write_text("rewards.pair = 2")
    code, out, err = run(*line.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
