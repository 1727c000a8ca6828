"""Scenes of the turtle game, made without a controller. Tests, benchmark and scripts share them."""

from random import Random

from msgspec.structs import replace
from PySide6.QtGui import QImage, QPainter

from turtlebox.control.presentation import Moment
from turtlebox.control.scene import (
    Haul,
    LuckyHaul,
    OrderView,
    Scene,
    Transition,
    TypicalHaul,
    Waiting,
)
from turtlebox.control.scene_builder import default_notice
from turtlebox.control.timeline import Timeline, transitions_of
from turtlebox.game.awards import AwardKind
from turtlebox.game.colours import BUILT_IN, TEN_COLOURS, Colour
from turtlebox.game.draws import seal_of
from turtlebox.game.events import Undone
from turtlebox.game.order import Mode, Status
from turtlebox.game.outs import outs
from turtlebox.game.play import Game, TopUpAt
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Deal, Prize, Rules
from turtlebox.stage.match.renderer import paint_scene

SEAL = seal_of("5a" * 32)
GOLDEN = Colour("gold", "金龟", "#e6b422", weight=1, hidden=True, bonus=2)
RULES = Rules(colours=(*(replace(colour, weight=10) for colour in TEN_COLOURS), GOLDEN))
SHOP = replace(
    RULES,
    deals=(Deal(2, free_packs=1, wishes=2, minimum=6, max_bonus=40),),
    prizes=(Prize("大龟", award=AwardKind.FAMILY), Prize("贴纸", turtles=2)),
)
LOOSE = replace(RULES, table="none")
FAMILY = list(BUILT_IN)[:9]
CLEAR = ["blue", "blue", "blue", "green", "pink", "yellow", "pink", "green", "yellow"]


def lobby(rules=RULES):
    return Scene(
        rules=rules,
        queue=tuple(
            Waiting(43 + index, buyer, packs, (), SEAL)
            for index, (buyer, packs) in enumerate([("糖糖🍬", 20), ("Mia", 5), ("阿白不白", 10)])
        ),
        waiting=6,
        wait=400,
        prices=PriceList(),
        luckiest=(LuckyHaul(12, "Leo", 10, 34, 0.98), LuckyHaul(7, "桃子汽水", 20, 61, 0.93)),
        best=(Haul(7, "桃子汽水", 20, 61), Haul(12, "Leo", 10, 34), Haul(31, "龟龟🐢", 10, 27)),
        typical=(
            TypicalHaul(1, 1, 1, 2),
            TypicalHaul(5, 5, 7, 14),
            TypicalHaul(10, 14, 18, 30),
            TypicalHaul(20, 36, 45, 62),
        ),
        notice=default_notice(),
    )


class Film:
    """Transitions played from time 0, which can be sought to any instant."""

    def __init__(self, rules, wishes, transitions, speed=1, fanned=False, **order):
        start = transitions[0].before
        order = {"buyer": "小玥", "mode": Mode.SEALED, "seal": SEAL, "phrase": "520131"} | order
        self.order = OrderView(
            number=42, wishes=wishes, rules=rules, state=start, status=Status.PLAYING, **order
        )
        timeline = Timeline(start)
        timeline.push([Transition(Moment.ENTER, start, start), *transitions], 0, fanned=fanned)
        self.cues = timeline.advance(1e9, speed, self.order)
        self.seconds = self.cues[-1].end

    @classmethod
    def of(cls, draws, *, packs=10, lucky=None, rules=RULES, start=(), **options):
        game = Game.start(rules, rules.parse_wishes(lucky, packs), packs, start)
        first = game.state
        return cls(rules, game.wishes, list(transitions_of(game.play(draws), first)), **options)

    def when(self, moment, progress, nth=0):
        cue = [cue for cue in self.cues if cue.transition.moment is moment][nth]
        return cue.start + progress * (cue.end - cue.start)

    def scene(self, now, **changes):
        begun = [cue for cue in self.cues if cue.start <= now]
        state, order = begun[-1].transition.after, self.order
        order = replace(order, state=state, outs=outs(order.rules, order.wishes, state))
        if state.finished:
            order = replace(order, status=Status.FINISHED, luck=0.97, percentile=0.975)
        cues = tuple(cue for cue in begun[-64:] if cue.end > begun[-1].start - 4)
        real_bags = order.mode is Mode.MANUAL
        return replace(
            lobby(order.rules), order=replace(order, **changes), cues=cues, real_bags=real_bags
        )


def demo(**options):
    """An order with every moment in it."""
    game = Game.start(RULES, ("red",), 10)
    start = game.state
    events = list(game.play([*FAMILY, *CLEAR, "gold"], [TopUpAt(12, 2)]))
    mistake = Game(RULES, ("red",), game.state).open("white")
    events += [*mistake, Undone("white", game.state)]
    rest = Random(3)
    while not game.state.finished:
        events += game.open(rest.choice(list(BUILT_IN)))
    return Film(RULES, ("red",), list(transitions_of(events, start)), **options)


def picture(canvas, scene, now=0):
    image = QImage(*canvas.pixels, QImage.Format.Format_RGB32)
    with QPainter(image) as painter, canvas.on(painter):
        paint_scene(canvas, scene, now)
    return image
