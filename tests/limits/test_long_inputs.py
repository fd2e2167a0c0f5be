"""Inputs that are long enough to leave the short paths give what a plain model gives."""

import random

from command_case import CommandCase


def joined(values, between=","):
    return between.join(map(str, values))


class LongInputs(CommandCase):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)

    def test_packages_edit_long_lists_in_turn(self):
        self.write("s.schema", "table T { id: i32 @key, a: list<i32>, b: list<ref T> }")
        keys = range(400)
        lists = {name: self.random.choices(keys, k=500) for name in "ab"}
        first = f"0\t{joined(lists['a'])}\t{joined(lists['b'])}\n1\t\t\t0\n"
        self.write("t.tsv", f"id\ta\tb\t_base\n{first}{joined(keys[2:], chr(10))}\n")
        packages = []
        for number in range(30):
            cells = []
            for name, items in lists.items():
                removed = self.random.choices(items, k=self.random.choice([0, 1, 40]))
                added = self.random.choices(keys, k=self.random.choice([0, 1, 200]))
                lists[name] = [item for item in items if item not in removed] + added
                cells += [joined(removed), joined(added)]
            row = joined([0, *cells], "\t")
            self.write(f"p{number}/t.tsv", f"id\ta.remove\ta.add\tb.remove\tb.add\n{row}\n")
            packages += ["--package", f"p{number}"]
        records = self.value("dump", "s.schema", "T", *packages)
        self.assertEqual(records[:2], [{"id": 0, **lists}, {"id": 1, **lists}])

    def test_numbered_elements_in_any_order_end_up_in_order(self):
        self.write("s.schema", "struct S { a: i32, b: i32 } table T { v: list<S> }")
        numbers = sorted(self.random.sample(range(100_000), 500))
        parts = [f"<v{n}.{name}>{n}</v{n}.{name}>" for n in numbers for name in "ab"]
        self.random.shuffle(parts)
        self.write("t.xml", f"<r><t>{''.join(parts)}</t></r>")
        wanted = [{"v": [{"a": n, "b": n} for n in numbers]}]
        self.assertEqual(self.value("dump", "s.schema", "T"), wanted)

    def test_many_lists_fill_side_by_side(self):
        names = [f"f{i}x" for i in range(200)]
        self.write("s.schema", f"table T {{ {' '.join(f'{n}: list<i32>' for n in names)} }}")
        cells = [(names[i % len(names)], i) for i in range(800)]
        self.random.shuffle(cells)
        self.write("t.xml", f"<r><t>{''.join(f'<{n}>{i}</{n}>' for n, i in cells)}</t></r>")
        self.write("other.tsv", "\n".join(joined(row, "\t") for row in zip(*cells)))
        wanted = [{name: [i for other, i in cells if other == name] for name in names}]
        for file in ("t.xml", "other.tsv"):
            self.assertEqual(self.value("dump", "s.schema", "T", "--from", file), wanted)

    def test_a_check_reaches_through_a_ring_of_structs(self):
        ring = "".join(f"struct S{i} {{ a: S{i - 1}?, b: S{(i + 1) % 9}? }}" for i in range(1, 9))
        first = "struct S0 { n: i32 @range(0, 1), to: ref T, b: S1? }"
        self.write("s.schema", f"table T {{ id: i32 @key, s: S4 }} {first} {ring}")
        self.write("t.tsv", "id\ts.b.a.a.a.a.a.n\ts.b.a.a.a.a.a.to\n1\t2\t1\n2\t1\t7\n")
        said = self.refusal("check", "s.schema")
        self.assertIn("T[1].s.b.a.a.a.a.a.n", said)
        self.assertIn("T[2].s.b.a.a.a.a.a.to", said)
