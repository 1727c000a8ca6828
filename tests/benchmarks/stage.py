"""The cost of a 1080x1920 frame over an order with every award: floor, without caches, and ours.

    python -m tests.benchmarks.stage

There are 60 frames a second. Each run starts with only its first frame baked, so every banner's
first showing is counted.
"""

import os
import sys
import time
from statistics import median, quantiles

from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPixmap

from tests.stage.scenes import demo
from turtlebox.common.language import set_language
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.draw_list import FrameBuffer
from turtlebox.stage.match.renderer import paint_scene
from turtlebox.stage.settings import StageSettings

MAX_COPIES_AT_95 = 12
MAX_MS_AT_99 = 16
UNCACHED_FRAMES = 24


def timed(work, *args):
    start = time.perf_counter()
    work(*args)
    return 1000 * (time.perf_counter() - start)


def copy(image, pixmap):
    with QPainter(image) as painter:
        painter.drawPixmap(0, 0, pixmap)


class Stage:
    """Paints as `StageView` does: records a frame, and repaints what changed."""

    def __init__(self):
        self.canvas = Canvas(StageSettings(), 1)
        self.buffer = FrameBuffer(*self.canvas.pixels)

    def frame(self, paint, *args):
        """Returns the milliseconds that it took."""
        canvas = self.canvas
        return timed(lambda: self.buffer.update(canvas.record(lambda: paint(canvas, *args))))


def run(speed):
    """Prints one speed's figures, and returns whether they meet the targets."""
    film, ours = demo(speed=speed), Stage()
    times = [frame / 60 for frame in range(int(60 * (film.seconds + 2)))]
    image = QImage(*ours.canvas.pixels, QImage.Format.Format_RGB32)
    opaque = QPixmap(image.size())
    opaque.fill(QColor("teal"))
    first = ours.frame(paint_scene, film.scene(0), 0)
    frames, copies = [], []
    for index, now in enumerate(times):
        frames.append(ours.frame(paint_scene, film.scene(now), now))
        if index % 10 == 0:  # In between, so that both see the same machine.
            copies.append(timed(copy, image, opaque))
    sample = times[:: len(times) // UNCACHED_FRAMES]
    uncached = median(Stage().frame(paint_scene, film.scene(now), now) for now in sample)
    baked = ours.canvas.sprites.bytes + ours.canvas.layers.bytes
    floor, cuts = median(copies), quantiles(frames, n=100)
    print(f"{speed}x speed, {len(frames)} frames")
    print(f"  floor, one copy  {floor:7.2f} ms")
    print(f"  without caches   {uncached:7.2f} ms (median of {len(sample)})")
    print(f"  ours, median     {cuts[49]:7.2f} ms = {cuts[49] / floor:.1f} copies")
    print(
        f"  ours, 95th       {cuts[94]:7.2f} ms = {cuts[94] / floor:.1f} copies"
        f" (target: at most {MAX_COPIES_AT_95})"
    )
    print(f"  ours, 99th       {cuts[98]:7.2f} ms (target: under {MAX_MS_AT_99})")
    print(f"  ours, worst      {max(frames):7.2f} ms; the first frame took {first:.0f} ms")
    print(f"  baked pictures   {baked / 2**20:7.1f} MiB")
    return cuts[94] <= MAX_COPIES_AT_95 * floor and cuts[98] < MAX_MS_AT_99


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QGuiApplication([])
    set_language("zh")
    met = run(1)
    run(8)  # For comparison: the targets are set for normal speed.
    return not met


if __name__ == "__main__":
    sys.exit(main())
