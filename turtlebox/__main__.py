"""`python -m turtlebox` is the `turtlebox` command."""

from turtlebox.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
