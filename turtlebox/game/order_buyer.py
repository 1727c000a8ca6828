"""Whose order it is. Orders with one buyer id share a parcel and a spending cap.

An id is the folded name unless the order was given another. Given ids hold a capital letter,
so that no folded name can equal one.
"""

import re

from turtlebox.common.text import fold
from turtlebox.game.draws import visible_text

# The end of a ref, or a nickname that the shop has starred out. Stored orders take their id by
# this pattern, so it must not change.
_MASKED = re.compile(r"#\S{1,6}|(?:尾号|[.…*]+)?\s*\d{1,6}|.*\*\*.*|.\*.?")
# What platforms call those who chose no name, and names of only punctuation.
_DEFAULT = re.compile(
    r"(?:微信|抖音|快手|淘宝|小红书|拼多多|视频号|匿名|已注销)?(?:用户|买家|网友)|匿名|神秘人|游客|已注销"
    r"|momo|anonymous|guest|(?:wechat )?user|[\s.,。、·…_~'-]*"
)


def is_anonymous(name: str) -> bool:
    """Whether many buyers go by this name, so that it says nothing of who bought."""
    key = fold(visible_text(name))
    return bool(_MASKED.fullmatch(key) or _DEFAULT.fullmatch(key))


def id_by_name(number: int, name: str) -> str:
    """The buyer id of an order that was given none."""
    key = fold(name)
    return own_id(number) if _MASKED.fullmatch(key) else key


def own_id(number: int) -> str:
    """An id for the buyer of this order alone."""
    return f"No.{number}"
