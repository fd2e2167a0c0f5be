"""The page that `rowcast report` writes, in a real browser."""

import shutil
import unittest

from command_case import CommandCase
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

SCHEMA = """
struct Heal { amount: i32  potion: ref Item? }
union Effect @tag("type") { heal: Heal }
table Item @source("items.csv") {
    id: u64 @key
    name: string
    price: i32 = 0 @range(0, 1000000)
}
table Monster @source("monsters.json") {
    id: string @key
    drops: list<ref Item>
    effect: Effect
    extra: json = "0"
}
table Tip @source("tips.csv") { text: string  weight: f32 = 1 }
"""
ITEMS = "id,name,price\n1,Axe,30\n2,Bow,4\n18446744073709551615,Club,200\n"
WOLF = {"id": "wolf", "drops": [2, 2**64 - 1], "effect": {"type": "heal", "amount": 1, "potion": 1}}
BROWSER = None


def setUpModule():
    global BROWSER
    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost")
    options.add_argument("--disable-background-networking")
    BROWSER = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    BROWSER.implicitly_wait(20)
    unittest.addModuleCleanup(BROWSER.quit)


def texts(selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
    return BROWSER.execute_script(script, selector)


def find(selector):
    return BROWSER.find_element("css selector", selector)


def column(number):
    return texts(f"tbody td:nth-child({number + 1}) > .value")


class Report(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("game.schema", SCHEMA)
        self.write("items.csv", ITEMS)
        self.write("monsters.json", [WOLF])
        self.write("tips.csv", "text\nRest\n")

    def tearDown(self):
        self.assertEqual(BROWSER.get_log("browser"), [])

    def visit(self, view, status=None):
        if status is not None:
            self.rowcast("report", "game.schema", "-o", "page.html", status=status)
        BROWSER.get("about:blank")
        BROWSER.get(f"{(self.folder / 'page.html').as_uri()}#{view}")
        find("h1")

    def test_the_overview_counts_the_records_and_draws_the_refs(self):
        self.visit("", status=0)
        self.assertIn("5 records in 3 tables. No faults.", find("main").text)
        self.assertEqual(texts(".graph path title"), ["Monster refers to Item by drops, effect"])

    def test_a_table_is_searched_and_sorted_and_keeps_large_integers(self):
        self.visit("Item", status=0)
        self.assertEqual(column(1), ["1", "2", "18446744073709551615"])
        find("th:nth-child(4) button").click()
        self.assertEqual(column(3), ["4", "30", "200"])
        find("th:nth-child(4) button").click()
        find("input[type=search]").send_keys("B")
        self.assertEqual(column(2), ["Club", "Bow"])
        self.assertEqual(texts("figcaption"), ["id", "price"])
        bars = [
            title for title in texts("figure:last-child title") if not title.endswith(" 0 values")
        ]
        self.assertEqual(bars, ["4 to 12: 1 value", "22 to 30: 1 value", "193 to 200: 1 value"])

    def test_a_ref_leads_to_its_record_which_lists_what_refers_to_it(self):
        self.visit("Monster", status=0)
        BROWSER.find_element("link text", "18446744073709551615").click()
        self.assertIn("Club", find(".record").text)
        self.assertEqual(texts(".referrers > span"), ["Monster.drops (1): ", "wolf"])
        self.visit("Item/0")
        self.assertEqual(texts(".referrers > span"), ["Monster.effect (1): ", "wolf"])

    def test_a_failed_load_shows_each_fault_beside_its_cell(self):
        self.write("items.csv", "id,name,price\n1,Axe,3O\n2,Bow,-4\nx,Club,1\n")
        self.write("monsters.json", [{"id": "wolf", "effect": {"type": "hurt"}}])
        self.write("tips.csv", "text,weight\nRest,1\nRun,much\n")
        self.visit("Item", status=1)
        self.assertEqual(column(3), ["\u2013", "-4"])
        self.assertIn('"3O" is not a whole number', find("tr:nth-child(1) td.error").text)
        self.assertIn("outside the range", find("tr:nth-child(2) td.error").text)
        self.assertEqual(texts(".fault pre"), ["x,Club,1"])
        self.visit("Tip")
        self.assertIn("much", find("tr:nth-child(2) td:nth-child(3).error").text)
        self.visit("Monster/0")
        self.assertIn("hurt", find("td.error").text)

    def test_a_missing_file_still_gives_a_page(self):
        (self.folder / "items.csv").unlink()
        self.visit("Monster", status=1)
        self.assertEqual(column(2), ["2, 18446744073709551615"])
        self.visit("")
        self.assertIn("there is no such file", find(".fault").text)

    def test_markup_in_the_data_stays_text(self):
        markup = "</script><!--<script><img src=x onerror=alert(1)>"
        self.write("items.csv", f"id,name,price,{markup}\n1,{markup},{markup},\n")
        self.write("monsters.json", [{**WOLF, "id": markup, "drops": [], "extra": {markup: 1}}])
        for view, status in (("", 1), ("Item", None), ("Monster/0", None), ("Item/0", None)):
            self.visit(view, status)
            self.assertIn(markup, find("main").text)
            self.assertEqual(texts("img"), [])

    def test_a_large_table_is_shown_a_page_at_a_time(self):
        rows = "".join(f"{i},item {i},{i * 7 % 1000}\n" for i in range(200_000))
        self.write("items.csv", f"id,name,price\n{rows}")
        self.write("monsters.json", [])
        self.visit("Item", status=0)
        BROWSER.find_element("xpath", "//button[.='Next']").click()
        self.assertEqual(column(1), [str(i) for i in range(100, 200)])
        find("input[type=search]").send_keys("199999")
        self.assertEqual(column(2), ["item 199999"])

    def test_a_snapshot_can_be_shown(self):
        self.rowcast("bake", "game.schema", "-o", "game.rcs")
        self.rowcast("report", "game.schema", "--data", "game.rcs", "-o", "page.html")
        self.visit("Item")
        self.assertEqual(column(2), ["Axe", "Bow", "Club"])
