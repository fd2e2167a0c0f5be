"""Runs the generator, as `python3 path/to/rowcast_codegen` or `python3 -m rowcast_codegen`."""

import gc
import os
import sys

if __name__ == "__main__":
    gc.disable()  # Nearly all that a run makes lives until its end.
    if not __package__:
        # Python put this folder on the path, but the package is found from the one above.
        sys.path[0] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    from rowcast_codegen.command import main

    sys.exit(main(sys.argv[1:]))
