"""How often the camera's reader is wrong or unsure, and what it costs.

    python -m tests.benchmarks.camera [--placements 3000] [--pictures FOLDER]

FOLDER has sets of labelled photographs, each a folder with a `labels.json` whose `items` name a
`file`. A set of single goods has a `spot` (x, y, width, height), and each item a `colour`, or null
for what must not be entered. A set of cube faces has for each item its `scan`, `n` and `colours`.
"""

import argparse
import json
import random
import sys
import time
from collections import Counter, defaultdict
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from tests.camera.scenes import CELL, COLOURS, GLOVES, SHEET, Studio, put_down
from turtlebox.camera.reader.palette import Palette
from turtlebox.camera.reader.vision import sample_of

PLACEMENTS_A_STUDIO = 36


def verdict(read, truth):
    return "right" if read == truth else "unsure" if read is None else "wrong"


def report(title, counts, most_wrong=0.001, most_unsure=0.05):
    """Returns whether the targets are met. A miss in silence, or a second reading, is wrong."""
    total = sum(counts[kind] for kind in ("right", "wrong", "unsure", "missed"))
    shares = (f"{kind} {n} ({n / total:.2%})" for kind, n in sorted(counts.items()))
    print(f"{title}, {total} in all: {', '.join(shares)}", flush=True)
    wrong = counts["wrong"] + counts["missed"] + counts["extra, named"]
    unsure = counts["unsure"] + counts["extra, unsure"]
    return wrong <= most_wrong * total and unsure <= most_unsure * total


def judge(counts, things, cell, truth):
    here = [thing for thing in things if thing.cell == cell][:1]
    counts[verdict(here[0].colour, truth) if here else "missed"] += 1
    for extra in (thing for thing in things if thing not in here):
        counts["extra, named" if extra.colour else "extra, unsure"] += 1


def disturb(studio):
    rng = studio.rng
    if rng.random() < 0.08:
        off_centre = studio.corners.mean(0) - np.array(studio.size) / 2
        slide = [rng.uniform(-12, 12) - part / 2 for part in off_centre]
        studio.bump(*slide, rng.uniform(-0.05, 0.05))
    if rng.random() < 0.1:
        edge = [(rng.uniform(0, SHEET), 0), (rng.uniform(0, SHEET), SHEET)]
        shadow = [(0, 0), *edge, (0, SHEET)], rng.uniform(0.6, 0.9)
        studio.shadow = None if studio.shadow else shadow


def drawn(placements, first_seed):
    counts, seconds, frames, crowded = Counter(), 0.0, 0, 0
    for number in range(placements):
        seed, place = divmod(first_seed * PLACEMENTS_A_STUDIO + number, PLACEMENTS_A_STUDIO)
        if place == 0:
            studio = Studio(seed, (400, 300))
            if studio.rng.random() < 0.25:
                studio.skin = studio.rng.choice(GLOVES)
            reader = studio.taught_reader()
        film, cell, colour = [], number % 9, studio.rng.choice(list(COLOURS))
        if cell == 0:
            film += studio.reach(4, None)
            studio.clear()
            studio.shadow = None
            film += studio.wait(3)
        disturb(studio)
        film += chain(studio.reach(cell, colour, studio.rng.choice([0, 0, 5])), studio.wait(5))
        began = time.thread_time()
        things = put_down(reader, film)
        seconds, frames = seconds + time.thread_time() - began, frames + len(film)
        judge(counts, things, cell, colour)
        if (found := [(thing.cell, thing.colour) for thing in things]) != [(cell, colour)]:
            print(f"Seed {seed}, placement {place}: {colour} in {cell} gave {found}", flush=True)
        crowded += any(each.crowded for each in reader._cells)
    print(f"After {crowded} placements it took one turtle for two.")
    print(f"The reader took {seconds / frames * 1000:.1f} ms of CPU a frame.")
    yield report("Drawn placements", counts)


def cut_out(photograph):
    """The photograph's goods, without the plain ground, to lay on the mat."""
    pixels = np.asarray(photograph) + 8.0
    change = np.log(pixels / np.median(pixels, (0, 1)))
    mask = (np.ptp(change, axis=2) > 0.25) | (change.mean(2) < -0.7)
    # Glints lie between pixels of the goods.
    for axis in (0, 1):
        after = np.flip(np.flip(mask, axis).cumsum(axis), axis)
        mask = (mask.cumsum(axis) > 0) & (after > 0)
    photograph.putalpha(Image.fromarray(mask.astype(np.uint8) * 255))
    return photograph.resize((CELL, CELL), Image.LANCZOS)


def single_goods(folder, labels, lessons):
    """Each photograph is laid on the mat, after teaching from up to `lessons` of each colour."""
    x, y, width, height = labels["spot"]
    goods = defaultdict(list)
    for item in labels["items"]:
        with Image.open(folder / item["file"]) as photograph:
            goods[item["colour"]].append(cut_out(photograph.crop((x, y, x + width, y + height))))
    counts, strangers = Counter(), Counter()
    for seed in range(10):
        studio = Studio(seed)
        reader = studio.taught_reader(())
        untaught = [(None, picture) for picture in goods[None]]
        for colour in filter(None, goods):
            pictures = studio.rng.sample(goods[colour], len(goods[colour]))
            taught = min(lessons, len(pictures) - 1)
            untaught += [(colour, picture) for picture in pictures[taught:]]
            studio.clear()
            for cell, picture in enumerate(pictures[:taught]):
                studio.lay(cell, picture, (0, 0))
            samples = [thing.sample for thing in reader.things_in(studio.frame())]
            reader.palette = reader.palette.teach(colour, samples)
        for colour, picture in untaught:
            studio.clear()
            put_down(reader, studio.wait(2))
            studio.lay(cell := studio.rng.randrange(9), picture, (0, 0))
            things = put_down(reader, studio.wait(5 if colour else 25))
            judge(counts if colour else strangers, things, cell, colour)
    yield report(f"{folder.name}, taught from {lessons}", counts)
    yield report(f"{folder.name}, what must not be entered", strangers)


def cube_faces(folder, labels):
    """Colour alone, since there is no mat: each scan is taught from one sticker of each colour."""
    scans = defaultdict(lambda: defaultdict(list))
    for item in labels["items"]:
        with Image.open(folder / item["file"]) as photograph:
            pixels = np.asarray(photograph.convert("RGB"), float)
        for index, colour in enumerate(item["colours"]):
            top, left = (48 * place for place in divmod(index, item["n"]))
            sticker = pixels[top + 12 : top + 36, left + 12 : left + 36].reshape(-1, 3)
            scans[item["scan"]][colour].append(sample_of(sticker, np.full(3, 120.0), 0.25))
    rng, every, accepted = random.Random(0), Counter(), Counter()
    for stickers in [*scans.values()] * 30:
        palette = Palette({colour: (rng.choice(each),) for colour, each in stickers.items()})
        counts = Counter(
            verdict(palette.name(sample), colour)
            for colour, samples in stickers.items()
            for sample in samples
            if sample is not palette.taught[colour][0]
        )
        every += counts
        if not any(map(palette.too_like, stickers)):
            accepted += counts
    yield report(f"{folder.name}, every teaching", every, 0.0071, 0.048)
    yield report(f"{folder.name}, teachings that set-up accepts", accepted, 0.0018, 0.026)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--placements", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--pictures", type=Path)
    args, met = parser.parse_args(), []
    for path in sorted(args.pictures.glob("*/labels.json")) if args.pictures else ():
        labels = json.loads(path.read_text(encoding="utf-8"))
        if "spot" in labels:
            met += single_goods(path.parent, labels, lessons=3)
            met += single_goods(path.parent, labels, lessons=1)
        elif "items" in labels:
            met += cube_faces(path.parent, labels)
    if args.placements:
        met += drawn(args.placements, args.seed)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
