"""The menu actions for rules, odds, prices and receipts."""

from turtlebox.common.text import tr
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup


def open_rules(host: Host) -> None:
    from turtlebox.console.rules.rules_dialog import RulesDialog

    host.open(RulesDialog, host.controller)


def menu_groups(host: Host) -> list[MenuGroup]:
    def odds() -> None:
        from turtlebox.console.rules.odds_dialog import OddsDialog

        host.open(OddsDialog, host.controller)

    def rule_card() -> None:
        from turtlebox.console.rules.rule_card_dialog import RuleCardDialog

        host.open(RuleCardDialog, host.controller)

    def verify() -> None:
        from turtlebox.console.rules.verify_dialog import VerifyDialog

        host.open(VerifyDialog, host.controller)

    def checker() -> None:
        from turtlebox.console.rules.checker_dialog import CheckerDialog

        host.open(CheckerDialog, host.controller)

    receipts = [
        Action(tr("Checking page for buyers") + "…", checker),
        Action(tr("Verify a receipt") + "…", verify),
    ]
    shop = [
        Action(tr("Rules and prices") + "…", lambda: open_rules(host)),
        Action(tr("Odds") + "…", odds),
        Action(tr("Rule card") + "…", rule_card),
    ]
    return [MenuGroup(Menu.RULES, shop), MenuGroup(Menu.RULES, receipts)]
