"""Runs one file of unittest tests, and fails if it has none: run_unittest.py FILE [NAME...]."""

import sys
import unittest
from pathlib import Path

path = Path(sys.argv[1]).resolve()
sys.path.insert(0, str(path.parent))
result = unittest.main(path.stem, argv=sys.argv[1:], exit=False).result
sys.exit(0 if result.wasSuccessful() and result.testsRun > 0 else 1)
