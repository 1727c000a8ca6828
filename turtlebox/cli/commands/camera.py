"""`turtlebox camera`: writes the mat, and tries the reader on a recording."""

import argparse
import math
from pathlib import Path

from turtlebox.cli.parser import Parser, print_json
from turtlebox.common.text import fold, tr


def register(parser: Parser) -> None:
    group = parser.command("camera", tr("read real bags by camera"))
    command = group.command("mat", tr("write the mat to print"), _mat)
    command.add_argument("file", metavar="FILE", type=Path, help=tr("a .pdf or .png file"))
    command = group.command("read", tr("read a folder of frames, as 10 a second"), _read)
    command.add_argument("frames", metavar="FRAMES", type=Path, help=tr("the folder of frames"))
    command.add_argument(
        "--corners",
        metavar="X,Y,X,Y,X,Y,X,Y",
        type=_corners,
        required=True,
        help=tr("the mat's corners in pixels, clockwise from the top left"),
    )
    command.add_argument(
        "--teach",
        metavar="FOLDER",
        type=Path,
        required=True,
        help=tr("a folder with empty.png and a picture for each colour, such as red.png"),
    )


def _corners(text: str) -> list[float]:
    try:
        numbers = [float(part) for part in fold(text).replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != 8 or not all(math.fabs(number) < 100_000 for number in numbers):
        raise argparse.ArgumentTypeError(tr("the corners are eight numbers, with commas between"))
    return numbers


def _mat(args: argparse.Namespace) -> int:
    from turtlebox.camera.control.files import MAT_CELLS, MAT_CORNERS, write_mat

    write_mat(args.file)
    if args.json:
        places = {"corners": MAT_CORNERS, "cells": MAT_CELLS}
        print_json(
            {"file": str(args.file)} | (places if args.file.suffix.lower() == ".png" else {})
        )
    else:
        print(tr("The mat is saved as {path}.", path=args.file))
    return 0


def _read(args: argparse.Namespace) -> int:
    from turtlebox.camera.control.files import readings, taught_reader
    from turtlebox.game.colours import TEN_COLOURS, built_in_label

    reader = taught_reader(args.teach, args.corners, TEN_COLOURS)
    found = [
        {"frame": frame, "cell": thing.cell, "colour": thing.colour}
        for frame, thing in readings(reader, args.frames)
    ]
    if args.json:
        print_json({"readings": found})
        return 0
    for each in found:
        colour = built_in_label(str(each["colour"])) if each["colour"] else tr("not sure")
        print(tr("Frame {frame}, cell {cell}: {colour}", **each | {"colour": colour}))
    print(tr("Things put down: {count}", count=len(found)))
    return 0
