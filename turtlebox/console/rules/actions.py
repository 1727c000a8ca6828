"""The menu actions for rules, odds, prices and receipts."""

from turtlebox.common.text import tr
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup


def menu_groups(host: Host) -> list[MenuGroup]:
    def rules() -> None:
        from turtlebox.console.rules.rules_dialog import RulesDialog

        host.open(RulesDialog, host.controller)

    def odds() -> None:
        from turtlebox.console.rules.odds_dialog import OddsDialog

        host.open(OddsDialog, host.controller)

    def prices() -> None:
        from turtlebox.console.rules.prices_dialog import PricesDialog

        host.open(PricesDialog, host.controller)

    def rule_card() -> None:
        from turtlebox.console.rules.rule_card_dialog import RuleCardDialog

        host.open(RuleCardDialog, host.controller)

    def verify() -> None:
        from turtlebox.console.rules.verify_dialog import VerifyDialog

        host.open(VerifyDialog, host.controller)

    shop = [
        Action(tr("House rules") + "…", rules),
        Action(tr("Odds") + "…", odds),
        Action(tr("Prices and costs") + "…", prices),
        Action(tr("Rule card") + "…", rule_card),
    ]
    return [
        MenuGroup(Menu.RULES, shop),
        MenuGroup(Menu.RULES, [Action(tr("Verify a receipt") + "…", verify)]),
    ]
