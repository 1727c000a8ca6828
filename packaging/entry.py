"""Where the frozen app starts."""

import multiprocessing
import os
import sys
from pathlib import Path

from turtlebox.cli.main import main

# A Windows program without a console window has no standard streams at all.
for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:
        setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115

multiprocessing.freeze_support()  # Workbooks are read by a second copy of this program.
sys.exit(main())
