"""Every award, with its words and its reward, for rule files, the editor, receipts and help."""

from msgspec import Struct

from turtlebox.common.text import Worded, tr, tr_later


class AwardKind(Worded):
    """The value is the award's key in rule files, receipts and events."""

    LUCKY = "lucky", tr_later("Lucky")
    HIDDEN = "hidden", tr_later("Hidden turtle")
    PAIR = "pair", tr_later("Pair")
    LINE = "line", tr_later("Three in a row")
    FAMILY = "family", tr_later("Full family")
    CLEAR = "clear", tr_later("Table cleared")
    FREE = "free", tr_later("Free packs")
    MINIMUM = "minimum", tr_later("Guarantee")

    @property
    def description(self) -> str:
        """When it is won, in one sentence."""
        return {
            AwardKind.LUCKY: tr("A turtle of a wished colour. Paid at once."),
            AwardKind.HIDDEN: tr("A hidden turtle. Paid at once, and it never matches."),
            AwardKind.PAIR: tr("Any two waiting turtles of one colour."),
            AwardKind.LINE: tr("Three of a colour in a row, column or diagonal."),
            AwardKind.FAMILY: tr("Nine cells with nine different colours."),
            AwardKind.CLEAR: tr("The matches have left the table empty."),
            AwardKind.FREE: tr("Packs that come with a deal, before the first is opened."),
            AwardKind.MINIMUM: tr(
                "The packs ran out below a deal's minimum, so the shortfall is given."
            ),
        }[self]


class Rewards(Struct, frozen=True):
    """The packs that awards pay. The other awards take theirs from a colour or a deal."""

    lucky: int = 1
    pair: int = 1
    line: int = 5
    family: int = 5
    clear: int = 5
