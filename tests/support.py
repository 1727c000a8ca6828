"""Helpers that tests of several parts share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication

from turtlebox.control.live_query import LiveQuery
from turtlebox.control.purchases import PurchaseRequest, sell
from turtlebox.control.settings import Preferences, SalesSettings

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
SAMPLES = ROOT / "tests" / "samples"


def cases(name):
    return json.loads((CASES / name).read_bytes())


def turtlebox(*args, **options):
    """Runs the real command in its own process."""
    command = [sys.executable, "-m", "turtlebox", *map(str, args)]
    options = {"cwd": ROOT, "timeout": 120, "env": os.environ | {"PYTHONUTF8": "1"}} | options
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def need(present, what):
    """Skips on a user's machine that lacks `what`, and fails in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


class Clock:
    """A clock that moves only when told."""

    def __init__(self):
        self.now = 1000.0

    def __call__(self):
        return self.now


def wait(controller, seconds):
    """Lets time pass for a show that runs on a `Clock`."""
    for _ in range(round(seconds / 0.05)):
        controller.clock.now += 0.05
        controller.tick()


def settle(controller):
    """Lets a show on a `Clock` finish showing what is committed."""
    while (
        controller.writer.order
        and controller.playback.shown_order.state != controller.writer.order.state
    ):
        wait(controller, 0.2)
    wait(controller, 3)


def caught_up(owner):
    """Returns `owner` once each of its live queries has its latest answer."""
    for query in owner.findChildren(LiveQuery):
        query.run_if_stale()
        while query.busy:
            QCoreApplication.processEvents()
            query.run_if_stale()
    return owner


def bags(controller, *colours):
    """Enters real bags, with Real bags on for just that long."""
    was_on = controller.play.real_bags or controller.settings.get(Preferences).real_bags
    if not was_on:
        controller.settings.update(Preferences, real_bags=True)
    try:
        for colour in colours:
            controller.play.turtle(colour)
    finally:
        if not was_on:
            controller.settings.update(Preferences, real_bags=False)


def buy_all(controller, requests):
    """Starts buying off the GUI thread, as a large import does, and returns the task."""
    terms = controller.settings.require(SalesSettings)
    return controller.writer.write_in_background(
        lambda ledger, progress: sell(ledger, terms, requests, progress)
    )


def buy(controller, buyer="小玥", packs=10, lucky=None, **more):
    """`lucky` is typed as for `/api/buy`."""
    more.setdefault("wishes", (lucky or "",))
    return controller.sales.buy(PurchaseRequest(buyer=buyer, packs=packs, **more))


def ship(controller, *orders, shipped=True):
    """Ships the parcels of these orders, or takes that back."""
    for parcel in dict.fromkeys(controller.ledger.row(number).parcel or 0 for number in orders):
        controller.shipping.ship([parcel]) if shipped else controller.shipping.unship(parcel)
