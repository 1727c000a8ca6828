"""`turtlebox camera`: writes the mat, and tries the reader on a recording."""

import argparse
from pathlib import Path

from turtlebox.cli.parser import Parser, answer, saved
from turtlebox.common.text import fold, tr
from turtlebox.game.colours import TEN_COLOURS, built_in_label


def register(parser: Parser) -> None:
    group = parser.command("camera", tr("read real bags by camera"))
    command = group.command("mat", tr("write the mat to print"), _mat)
    command.add_file(tr("a .pdf or .png file"))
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
    if len(numbers) != 8 or not all(abs(number) < 100_000 for number in numbers):
        raise argparse.ArgumentTypeError(tr("the corners are eight numbers, with commas between"))
    return numbers


def _mat(args: argparse.Namespace) -> int:
    from turtlebox.camera.control.files import MAT_CELLS, MAT_CORNERS, write_mat

    write_mat(args.file)
    is_png = args.file.suffix.lower() == ".png"
    fields = {"corners": MAT_CORNERS, "cells": MAT_CELLS} if is_png else {}
    return saved(args, tr("The mat is saved as {path}.", path=args.file), **fields)


def _read(args: argparse.Namespace) -> int:
    from turtlebox.camera.control.files import readings, taught_reader
    from turtlebox.camera.reader.reader import Trouble

    reader = taught_reader(args.teach, args.corners, TEN_COLOURS)
    things, stops, lines = [], [], []
    for frame, found in readings(reader, args.frames):
        if isinstance(found, Trouble):
            stops.append({"frame": frame, "cause": found})
            text = found.advice
        else:
            things.append({"frame": frame, "cell": found.cell, "colour": found.colour})
            colour = built_in_label(found.colour) if found.colour else tr("not sure")
            text = tr("{colour} in cell {cell}", colour=colour, cell=found.cell + 1)
        lines.append(tr("Frame {frame}: {text}", frame=frame, text=text))
    lines.append(tr("Things put down: {count}", count=len(things)))
    return answer(args, {"readings": things, "stops": stops}, *lines)
