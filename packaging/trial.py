"""Uses an installed Turtlebox from outside, to find what its packaging left behind.

python packaging/trial.py COMMAND_PROGRAM [--window WINDOWED_PROGRAM]
"""

import argparse
import json
import os
import secrets
import socket
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import zxingcpp
from PIL import Image, ImageDraw

_TIMEOUT_SECONDS = 90


def expect(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"Failed: {what}")
    print(f"ok: {what}", flush=True)


class Trial:
    """One data folder, whose path has Chinese and a space, far from the checkout."""

    def __init__(self, command: Sequence[str | Path], scratch: Path) -> None:
        self.command = command
        self.folder = scratch / "乌龟 data"
        self.folder.mkdir()
        self.token = secrets.token_hex(16)
        self.env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
            "TURTLEBOX_DATA": str(self.folder),
            "TURTLEBOX_TOKEN": self.token,
        }
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self.port = free.getsockname()[1]

    def run(self, *args: str) -> bytes:
        command = [*self.command, *args]
        return subprocess.check_output(
            command, cwd=self.folder, env=self.env, timeout=_TIMEOUT_SECONDS
        )

    def json(self, *args: str) -> Any:
        return json.loads(self.run(*args, "--json"))

    def get(self, route: str) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}"}
        request = Request(f"http://127.0.0.1:{self.port}{route}", headers=headers)
        with build_opener(ProxyHandler({})).open(request, timeout=_TIMEOUT_SECONDS) as answer:
            return bytes(answer.read())

    def commands(self) -> None:
        (self.folder / "receipt.json").write_bytes(self.run("play", "--packs", "10", "--json"))
        expect(self.run("verify", "receipt.json"), "an order is played and verified")
        odds = self.json("odds", "--packs", "10", "--lucky", "red", "--games", "20000")
        expect(19 < odds["mean"] < 20, "odds are simulated")
        expect(len(self.json("stack", "deal", "--level", "1")["tiles"]) == 12, "Stack deals")
        orders = "order,buyer,packs,lucky,amount\nA1,小玥,10,红色,19.90\n"
        (self.folder / "in.csv").write_bytes(orders.encode("gbk"))
        imported = self.json("orders", "import", "in.csv")["orders"]
        expect([order["buyer"] for order in imported] == ["小玥"], "an order is imported")

    def app(self, window: Path | None) -> None:
        """With `window`, that program is run, and on the real screen."""
        settings = {"format": 1, "stage_window": {"open": True}, "audio": {"volume": 1}}
        (self.folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
        command = [
            *([window] if window else self.command),
            "--lang",
            "zh",
            "--listen",
            str(self.port),
        ]
        env = self.env if window else self.env | {"QT_QPA_PLATFORM": "offscreen"}
        with subprocess.Popen(command, cwd=self.folder, env=env) as app:
            try:
                self._wait_for(app)
                self._play()
                app.terminate()
                code = app.wait(_TIMEOUT_SECONDS)
            finally:
                app.kill()
        expect(code == 0 or os.name == "nt", "the app quits")  # Windows can only kill it.
        log = self.folder / "turtlebox.log"
        text = log.read_text(encoding="utf-8") if log.exists() else ""
        expect("Traceback" not in text, f"the app logged no error\n{text}".strip())

    def records(self) -> None:
        (order,) = self.json("orders", "list")
        expect(order["status"] == "finished", "the ledger has the finished order")
        expect(self.run("ledger", "check"), "the ledger passes its check")
        (self.folder / "code.txt").write_bytes(self.run("orders", "receipt", "1", "--code"))
        expect(self.run("verify", "code.txt"), "its code is verified")
        self.run("orders", "card", "1", "card.png")
        expect((self.folder / "card.png").stat().st_size > 50_000, "its card is painted")
        self.run("checker", "check.html")
        expect(
            b"<script" in (self.folder / "check.html").read_bytes(), "the checking page is saved"
        )
        self.run("orders", "export", "out.xlsx")
        expect(zipfile.is_zipfile(self.folder / "out.xlsx"), "a workbook is exported")
        read = self.json("orders", "import", "out.xlsx", "--dry-run")
        expect(len(read["orders"] + read["skipped"] + read["review"]) == 1, "a workbook is read")

    def parcel(self) -> None:
        for name in ("label.png", "label.pdf"):
            self.run("parcels", "label", "1", name)
        with Image.open(self.folder / "label.png") as label:
            codes = [code.text for code in zxingcpp.read_barcodes(label)]
        expect(codes == ["P1"], "a label is written, and scans")
        expect((self.folder / "label.pdf").read_bytes().startswith(b"%PDF"), "a PDF is written")

    def camera(self) -> None:
        places = self.json("camera", "mat", "mat.png")
        with Image.open(self.folder / "mat.png") as file:
            empty = file.convert("RGB")
        x, y, width, height = places["cells"][4]
        red = empty.copy()
        box = x + width / 4, y + height / 4, x + width * 3 / 4, y + height * 3 / 4
        ImageDraw.Draw(red).ellipse(box, "#c02028")
        pictures = {"teach/empty.png": empty, "teach/red.png": red}
        pictures |= {f"frames/{frame}.jpg": red if frame > 3 else empty for frame in range(10)}
        for name, picture in pictures.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            picture.reduce(4).save(self.folder / name)
        corners = ",".join(str(each / 4) for corner in places["corners"] for each in corner)
        read = self.json("camera", "read", "frames", "--corners", corners, "--teach", "teach")
        seen = [(each["cell"], each["colour"]) for each in read["readings"]]
        expect(seen == [(4, "red")], "the camera's mat is read")

    def _wait_for(self, app: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while app.poll() is None and time.monotonic() < deadline:
            try:
                socket.create_connection(("127.0.0.1", self.port)).close()
                return
            except OSError:
                time.sleep(0.1)
        raise SystemExit("Failed: the app starts and listens")

    def _play(self) -> None:
        state = json.loads(self.get("/api/unbox"))
        expect(state["colours"][0]["name"] == "红色", "the app speaks Chinese")
        expect(b"<svg" in self.get("/overlay/turtle?colour=red"), "a turtle is drawn")
        expect(b"overlay.js" in self.get("/overlay"), "the overlay is served")
        time.sleep(1.5)  # For the stage to paint an opening, and for its sounds to load.
        expect(json.loads(self.get("/api/skip"))["order"]["finished"], "the order is played")
        time.sleep(0.5)


def try_out(command: Sequence[str | Path], window: Path | None = None) -> str:
    """Returns the version that `command` has. Exits at the first thing that does not work."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        trial = Trial(command, Path(scratch))
        version = trial.run("--version").decode().split()[-1]
        trial.commands()
        trial.app(window)
        trial.records()
        trial.parcel()
        trial.camera()
    return version


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Try an unpacked build.")
    parser.add_argument("program", type=Path, help="the program that takes commands")
    parser.add_argument("--window", type=Path, help="play the order in this program's window")
    args = parser.parse_args()
    try_out([args.program], args.window)
