"""The `fewest` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's own handler would do nothing until the command returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["fewest", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
