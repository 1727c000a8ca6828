import json

import pytest

from turtlebox.common.errors import StorageError
from turtlebox.common.settings import Settings
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.awards import Rewards
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Rules


def test_settings_survive_a_restart(folder):
    rules = Rules(name="周五", rewards=Rewards(line=3))
    Settings(folder.settings).update(SalesSettings, rules=rules)
    assert Settings(folder.settings).get(SalesSettings).rules == rules


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad(folder, encoding):
    folder.settings.write_text('{"house": {"notice": "理性消费"}}\r\n', encoding=encoding)
    assert Settings(folder.settings).get(SalesSettings).notice == "理性消费"


def test_one_bad_value_costs_only_itself(folder):
    folder.settings.write_text('{"habits": {"speed": 99, "real_bags": true}}')
    settings = Settings(folder.settings)
    assert settings.get(Preferences) == Preferences(real_bags=True)
    assert "habits.speed" in settings.errors[0]


def test_unknown_settings_are_kept(folder):
    folder.settings.write_text('{"later": {"a": 1}, "habits": {"later": 2}}')
    Settings(folder.settings).update(Preferences, speed=2.0)
    stored = json.loads(folder.settings.read_bytes())
    assert (stored["format"], stored["later"], stored["habits"]["later"]) == (1, {"a": 1}, 2)


def test_a_damaged_file_is_replaced_only_when_she_agrees_and_is_kept_aside(folder):
    Settings(folder.settings).update(Preferences, real_bags=True)
    folder.settings.write_text('{"habits": {"spe')
    settings = Settings(folder.settings)
    assert settings.get(Preferences).real_bags
    with pytest.raises(StorageError, match=r"damaged.*line 1"):
        settings.update(Preferences, speed=2.0)
    settings.accept_stand_ins()
    settings.update(Preferences, speed=2.0)
    assert Settings(folder.settings).get(Preferences) == Preferences(speed=2.0, real_bags=True)
    assert [kept.read_text() for kept in folder.path.glob("*damaged*")] == ['{"habits": {"spe']


@pytest.mark.parametrize("house", ['{"prices": 7}', '{"rules": {"colours": 7}}', "[]", "null"])
def test_saving_something_else_does_not_choose_the_default_terms(folder, house):
    folder.settings.write_text(f'{{"house": {house}}}')
    settings = Settings(folder.settings)
    settings.update(Preferences, speed=2.0)
    settings.update(SalesSettings, notice="Hello")
    with pytest.raises(StorageError, match="Nothing can be sold"):
        Settings(folder.settings).require(SalesSettings)


def test_choosing_new_prices_mends_bad_ones(folder):
    folder.settings.write_text('{"house": {"prices": 7}}')
    settings = Settings(folder.settings)
    settings.update(SalesSettings, prices=PriceList("USD"))
    assert settings.require(SalesSettings).prices.currency == "USD"


def test_a_file_that_went_missing_is_not_taken_for_the_defaults(folder):
    Settings(folder.settings).update(SalesSettings, prices=PriceList("USD"))
    folder.settings.unlink()
    with pytest.raises(StorageError, match="no such file"):
        Settings(folder.settings).require(SalesSettings)


def test_a_newer_file_is_never_overwritten(folder):
    folder.settings.write_text('{"format": 2}')
    settings = Settings(folder.settings)
    with pytest.raises(StorageError, match="newer"):
        settings.update(Preferences, speed=2.0)
    assert (folder.settings.read_text(), settings.get(Preferences).speed) == ('{"format": 2}', 1)
