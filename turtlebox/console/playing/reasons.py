"""Why a play command cannot run now. It is judged by what is shown, to give no result away."""

from turtlebox.common.text import tr
from turtlebox.control.auto_play import AutoMode
from turtlebox.control.controller import Controller
from turtlebox.game.order import Status


def why_not(controller: Controller) -> dict[str, str]:
    """By the command's name, and "turtle" for the colours. It is empty for one that can run."""
    playback, real_bags = controller.playback, controller.play.real_bags
    shown = playback.shown_order
    nobody = "" if shown else tr("Nobody is on stage.")
    no_pack = cannot_leave = no_bag = ""
    if shown is None:
        no_pack = cannot_leave = "" if playback.next_up else _why_nobody_is_next(controller)
    elif shown.status in (Status.FINISHED, Status.VOID):
        no_pack = tr("This order is over. Press Next buyer.")
    elif shown.state.packs_left:
        cannot_leave = tr("This order still has packs. If the buyer is away, pass over it.")
    if not real_bags:
        no_bag = tr("Only a real bag can be taken back.")
    elif not (shown and shown.state.opened) or shown.status is Status.VOID:
        no_bag = tr("There is no bag to take back.")
    no_draw = tr("This order is played with real bags: press a colour.") if real_bags else no_pack
    running = controller.auto.mode is not AutoMode.BY_HAND or playback.replaying
    return {
        "unbox": no_draw,
        "fill": no_draw,
        "auto": no_draw,
        "skip": no_draw or nobody,
        "pause": "" if running else tr("Auto is not running."),
        "next": cannot_leave,
        "undo": no_bag,
        "turtle": no_pack,
    }


def _why_nobody_is_next(controller: Controller) -> str:
    if controller.queue.count():
        return tr("Every waiting order has been passed over.")
    return tr("Nobody is waiting. Enter a purchase first.")
