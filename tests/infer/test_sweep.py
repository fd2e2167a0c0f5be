"""Fails each allocation and system call of inference in turn, over a file of each kind."""

import contextlib
import datetime
import os
import sqlite3
import subprocess
import sys
import unittest

import openpyxl
from command_case import CommandCase, built_with
from tools import BUILD

FILES = {
    "items.csv": 'id,品质,pos.x,slot1,slot2,loot,size\n1,白,0.5,1,2,a:2;b:1,"{""w"":1}"\n2,白,,,,,',
    "chests.tsv": "Chests\nid\tname\titem_id\nint\tstring\tint\n1\tOak\t1\n\t\t2\n",
    "world.json": {"version": 1, "zones": {"7": {"tags": ["a"], "cost": {"1": 2}}}},
    "mobs/wolf.xml": '<mob><hp>1</hp><s key="a" value="1"/><s key="b" value="2"/><xp/></mob>',
    "mobs/bear.xml": '<mob><hp>2</hp><s key="a" value="1"/><s key="b" value="2"/><xp/></mob>',
}


@unittest.skipUnless(sys.platform == "linux", "sweeps need Linux")
class Sweep(CommandCase):
    def test_each_call_site_may_fail(self):
        for name, content in FILES.items():
            self.write(f"data/{name}", content)
        if built_with("LIBZIP"):
            book = openpyxl.Workbook()
            for row in (["lives", 3], ["opens", datetime.date(2024, 1, 31)], ["title", "Kiln"]):
                book.active.append(row)
            book.save(self.folder / "data/rules.xlsx")
        if built_with("SQLITE"):
            with contextlib.closing(sqlite3.connect(self.folder / "data/ports.db")) as db:
                db.executescript(
                    "CREATE TABLE ports (name, entry PRIMARY KEY, depth REAL);"
                    "INSERT INTO ports VALUES ('Ford', 5, NULL)"
                )
        environment = {**os.environ, "CK_DEFAULT_TIMEOUT": "800"}
        result = subprocess.run(BUILD / "tests/infer/sweep_infer", cwd=self.folder, env=environment)
        self.assertEqual(result.returncode, 0)


if __name__ == "__main__":
    unittest.main()
