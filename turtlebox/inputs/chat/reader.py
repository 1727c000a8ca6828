"""Reads viewers' messages, from any source. A command is the whole one, in any case and width."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import asdict

from turtlebox.common.errors import BadInputError
from turtlebox.common.language import current_language
from turtlebox.common.text import MAX_REF, MAX_TEXT, drop_controls, fold, tr
from turtlebox.game.draws import visible_text
from turtlebox.game.rules import Rules, split_colours
from turtlebox.inputs.chat.settings import Viewer, Words

MAX_COMMAND = 200  # Characters. Longer text is never a command.


class ChatMessage(NamedTuple):
    """`id` is "" if the source gave none, and then a repeat cannot be recognised."""

    viewer: Viewer
    text: str
    id: str

    @classmethod
    def of(cls, platform: str, viewer: str, name: str, text: str, id: str = "") -> "ChatMessage":
        """Cuts every part to a safe length, and keeps one platform's ids apart from another's."""
        name = drop_controls(name[:MAX_COMMAND]).strip()[:MAX_TEXT]
        return cls(
            Viewer(f"{platform}:{drop_controls(viewer[:MAX_REF])}", name or "?"),
            text[: MAX_COMMAND + 1],
            f"{platform}:{id[:MAX_REF]}" if id else "",
        )


class Verb(StrEnum):
    """All but VOTE, which is a bare number, are fields of `Words`."""

    WISH = "wish"
    NUMBER = "number"
    CLAIM = "claim"
    ME = "me"
    JOIN = "join"
    LEAVE = "leave"
    OVER = "over"
    UNDER = "under"
    VOTE = "vote"


class ViewerCommand(NamedTuple):
    verb: Verb
    argument: str = ""


class ChatWish(NamedTuple):
    """Colour ids, and the lucky number as the order's phrase. Either may be empty."""

    colours: tuple[str, ...] = ()
    phrase: str = ""


# The lucky number is shown on stage, so it is too short to hold a phone number.
_LUCKY_NUMBER = "[0-9]{1,8}"
_ARGUMENTS = {
    Verb.WISH: ".+",
    Verb.NUMBER: _LUCKY_NUMBER,
    Verb.CLAIM: "[0-9a-z_-]+",
    Verb.JOIN: ".*",
}
_VOTE = re.compile("([0-9]{1,2}) ?号?")
_SEPARATOR = "[ ,、+/和]*"


def read_command(text: str, words: Words) -> ViewerCommand | None:
    if len(text) > MAX_COMMAND:
        return None
    text = _normalised(text)
    if vote := _VOTE.fullmatch(text):
        return ViewerCommand(Verb.VOTE, vote[1])
    for verb, pattern in _patterns(words):
        if found := pattern.fullmatch(text):
            return ViewerCommand(verb, found[1])
    return None


def read_wish(argument: str, rules: Rules) -> ChatWish | None:
    """`红 蓝 4821` or `red4821`. None unless it is all colours of `rules` and a lucky number."""
    if not (found := _wish_pattern(rules).fullmatch(argument)):
        return None
    *names, number = found.groups("")
    colours = dict.fromkeys(rules.colour(name).id for name in names if name)
    return ChatWish(tuple(colours), number)


def word_to_show(words: Words, verb: Verb) -> str:
    """The command's first word in the app's language, else its first, else ""."""
    english = current_language() == "en"
    return min(_spellings(words)[verb], key=lambda word: word.isascii() != english, default="")


def check_words(words: Words) -> None:
    """Raises BadInputError if a word is a tile's number or belongs to two commands."""
    taken: set[str] = set()
    for spellings in _spellings(words).values():
        for word in spellings:
            if _VOTE.fullmatch(word):
                raise BadInputError(tr("“{word}” would be a vote in Stack.", word=word))
            if word in taken:
                raise BadInputError(tr("“{word}” is used for two commands.", word=word))
        taken.update(spellings)


def _normalised(text: str) -> str:
    return fold(visible_text(text)).lstrip("! ")


def _spellings(words: Words) -> dict[Verb, list[str]]:
    return {
        Verb(name): [word for each in split_colours(typed) if (word := _normalised(each))]
        for name, typed in asdict(words).items()
    }


@lru_cache(maxsize=1)
def _patterns(words: Words) -> list[tuple[Verb, re.Pattern[str]]]:
    """Longest word first, so that a word which begins with another is still found."""
    pairs = [(word, verb) for verb, spellings in _spellings(words).items() for word in spellings]
    return [
        (verb, re.compile(f"{_with_any_spaces(word)} ?({_ARGUMENTS.get(verb, '')})"))
        for word, verb in sorted(pairs, key=lambda pair: -len(pair[0]))
    ]


def _with_any_spaces(word: str) -> str:
    return " ?".join(map(re.escape, word.replace(" ", "")))


@lru_cache(maxsize=8)
def _wish_pattern(rules: Rules) -> re.Pattern[str]:
    names = {name for colour in rules.table_colours for name in colour.spellings}
    colour = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    further = f"(?:{_SEPARATOR}({colour}))?"
    return re.compile(f"({colour}){further}{further}{_SEPARATOR}({_LUCKY_NUMBER})?")
