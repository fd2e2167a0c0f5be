"""Measures rowcast beside its peers, and prints each ratio beside its target."""

import argparse
import json
import re
import sys
from pathlib import Path

from bench import chart, machine, suites
from bench.results import Row, markdown
from bench.runner import BUILD, Bench, BenchError, Case, modules_of

SUITES = modules_of(suites)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument(
        "--only",
        default="",
        metavar="PATTERN",
        help="run the cases whose names match this regular expression",
    )
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="rounds of each race")
    parser.add_argument("--list", action="store_true", help="name the cases, and run none")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the headline ratios")
    arguments = parser.parse_args()
    for name in arguments.suites:
        if name not in SUITES:
            parser.error(f"there is no suite {name}; there are {', '.join(SUITES)}")
    return arguments


def chosen_cases(names: list[str], only: str) -> dict[str, Case]:
    cases = {
        f"{suite}/{name}": case
        for suite in names or SUITES
        for name, case in SUITES[suite].CASES.items()
    }
    return {name: case for name, case in cases.items() if re.search(only, name)}


def measure(cases: dict[str, Case], runs: int, facts: dict[str, str]) -> dict[str, list[Row]]:
    """Runs the cases, prints and saves their results, and returns those that did not fail."""
    bench = Bench(runs)
    results: dict[str, list[Row]] = {}
    saved: dict[str, object] = {}
    for name, case in cases.items():
        print(f"\n{name}", flush=True)
        bench.races = []
        try:
            rows = results[name] = list(case(bench))
        except BenchError as error:
            print(f"  FAILED: {error}", flush=True)
            saved[name] = {"error": str(error)}
            continue
        print(*(row.line() for row in rows), sep="\n", flush=True)
        saved[name] = {"rows": [row.as_json() for row in rows], "races": bench.races}
    whole = {"machine": facts, "runs": runs, "cases": saved}
    (BUILD / "results.json").write_text(json.dumps(whole, indent=2) + "\n")
    (BUILD / "results.md").write_text(markdown(facts, results), encoding="utf-8")
    return results


def print_misses(results: dict[str, list[Row]]) -> None:
    misses = [(name, row) for name, case in results.items() for row in case if row.met is False]
    if misses:
        print("\nThe missed targets, worst first:")
    for name, row in sorted(misses, key=lambda miss: -miss[1].shortfall):
        print(f"  {row.shortfall:5.2f} times too costly: {name}: {row.name} ({row.peer_name})")


def main() -> int:
    arguments = parse_arguments()
    cases = chosen_cases(arguments.suites, arguments.only)
    if not cases:
        raise BenchError("no case matches; --list names them")
    if arguments.list:
        print(*cases, sep="\n")
        return 0

    machine.configure()
    facts = machine.describe()
    print(*(f"{name}: {version}" for name, version in facts.items()), sep="\n")

    results = measure(cases, arguments.runs, facts)
    print_misses(results)
    rows = [row for case in results.values() for row in case]
    verdicts = [row.met for row in rows if row.met is not None]
    failed = len(cases) - len(results)
    print(f"\n{sum(verdicts)} of {len(verdicts)} targets met; {failed} cases failed.")
    print(f"The results are in {BUILD.name}/results.json and {BUILD.name}/results.md.")
    if arguments.chart:
        ratios = chart.headline_ratios(rows)
        if failed or not ratios:
            raise BenchError("no chart: it needs cases with headlines, and none that failed")
        caption = f"From a file to typed, indexed records; mean over large tables. {facts['CPU']}."
        arguments.chart.write_text(chart.draw(ratios, caption), encoding="utf-8")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as fault:
        sys.exit(f"scripts/bench: {fault}")
