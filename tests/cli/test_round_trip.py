"""What dump writes reads back as the same records, for random tables of every type.

ROUND_TRIP_SEEDS=50 tries more of them.
"""

import os
import random
from collections import Counter

from command_case import HAS_WORKBOOKS, CommandCase
from random_tables import TARGETS, Tables

FORMATS = ("json", "tsv", "csv", "xml", *["xlsx"] * HAS_WORKBOOKS)
SEEDS = range(int(os.environ.get("ROUND_TRIP_SEEDS", "4")))
TABLES_FOR_EACH_SEED = 10


class RoundTrip(CommandCase):
    def try_format(self, table, form, wanted):
        """Returns the refusal, or "" if the records were written and read back."""
        path = self.folder / f"out.{form}"
        path.unlink(missing_ok=True)
        result = self.attempt("dump", "compiled", table, "--from", "in.json", "-o", path.name)
        if result.returncode:
            self.assertEqual(result.returncode, 1, result.stderr)
            self.assertFalse(path.exists())
            self.assertRegex(result.stderr, rf"{table}\b.*(cannot hold|as a formula)")
            return result.stderr
        self.assertEqual(self.output("dump", "compiled", table, "--from", path.name), wanted)
        return ""

    def try_tables(self, nasty, late=False):
        """Returns how often each format held a table."""
        held = Counter()
        self.write("target.json", TARGETS)
        for seed in SEEDS:
            maker = Tables(random.Random(seed), nasty, late)
            tables = [maker.table() for _ in range(TABLES_FOR_EACH_SEED)]
            self.write("random.schema", "\n".join(maker.declarations))
            self.output("gen", "random.schema", "--compiled", "compiled")
            for table, records in tables:
                with self.subTest(seed=seed, table=table):
                    self.write("in.json", records)
                    wanted = self.output("dump", "compiled", table, "--from", "in.json")
                    for form in FORMATS:
                        refusal = self.try_format(table, form, wanted)
                        # JSON spells each value as it is, whatever the default and @none.
                        if refusal and not nasty:
                            self.assertRegex(refusal, r"JSON cannot hold (null|.* back as null)")
                        held[form] += not refusal
        return held

    def test_no_type_is_refused(self):
        self.try_tables(nasty=False)

    def test_an_awkward_value_reads_back_or_is_refused(self):
        held = self.try_tables(nasty=True)
        for form in FORMATS:
            self.assertGreater(held[form], len(SEEDS) * TABLES_FOR_EACH_SEED / 2, form)

    def test_an_awkward_value_that_comes_late_reads_back_or_is_refused(self):
        held = self.try_tables(nasty=True, late=True)
        self.assertGreater(min(held.values()), len(SEEDS) * TABLES_FOR_EACH_SEED / 2)

    def test_json_reads_back_under_the_encoding_of_the_source(self):
        for kind in ("table", "singleton"):
            self.write(
                "a.schema", f'{kind} T @source("t.json", encoding: "CP1252") {{ s: string }}'
            )
            record = '{"s": "\\u00e9\\u5251\\ud83c\\udf19"}'
            self.write("t.json", f"[{record}]" if kind == "table" else record)
            self.output("dump", "a.schema", "T", "-o", "out.json")
            self.assertIn("é剑🌙", self.output("dump", "a.schema", "T", "--from", "out.json"))
