"""A network's answer: posteriors for one case or many, and the paths behind them."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from surething.core.types import Record
from surething.report.blocks import Block, Section, Table, Text
from surething.report.formats import MISSING, group_label, number

if TYPE_CHECKING:
    from surething.report.results import Results

_MODES = {
    "classical": "Classical inference",
    "quantum": "Amplitudes summed over every unobserved variable",
    "interfere": "Interference",
    "path_phases": "A phase for each path",
    "pair_angles": "An angle for each pair of paths",
}
_MOST_ROWS, _FIRST_CASES, _FIRST_COLUMNS, _FIRST_PATHS = 10_000, 20, 8, 16


def section(results: "Results") -> Section | None:
    """The question in a sentence, then the answers."""
    if results.about.get("verb") != "infer":
        return None
    blocks: list[Block] = [Text(_question(results))]
    if "posteriors" in results:
        blocks.append(_posteriors(results))
    if paths := results.get("paths"):
        rows = [[str(path["path"]), group_label(path["states"]), _share(path["classical"])] for path in paths]
        blocks.append(Table(["Path", "States", "Classical probability"], rows[:_FIRST_PATHS], total=len(rows)))
    if cases := results.get("cases"):
        blocks += _cases(cases)
    blocks += [Text(f"Wrote {file['rows']:,} rows to {file['file']}.") for file in results.get("written")]
    return Section("Posteriors", blocks)


def _question(results: "Results") -> str:
    about = results.about
    angles = ", ".join(f"{name} at θ = {angle:g}" for name, angle in about.get("interfere", {}).items())
    evidence = [group_label(about["given"]), "" if "posteriors" in results else "each case's states"]
    given = " and ".join(filter(None, evidence))
    mode = _MODES[about["mode"]] + (f" through {angles}" if angles else "")
    return f"{mode}, given {given}." if given else f"{mode}, with no evidence."


def _posteriors(results: "Results") -> Table:
    posteriors, quantum = results["posteriors"], "classical" in results

    def rows() -> Iterator[list[str]]:
        for name, states in posteriors.items():
            for place, (state, probability) in enumerate(states.items()):
                row = ["" if place else name, state, _share(probability)]
                if quantum:
                    row += [_share(results["classical"][name][state])]
                    row += [number(results["interference"][name][state], 4, signed=True)]
                yield row

    columns = ["Variable", "State", *(["Quantum", "Classical", "Interference"] if quantum else ["Probability"])]
    return Table(columns, list(islice(rows(), _MOST_ROWS)), total=sum(map(len, posteriors.values())))


def _cases(cases: list[Record]) -> Iterator[Block]:
    columns = list(cases[0])[:_FIRST_COLUMNS]
    rows = [
        [str(place), *(case[name] if isinstance(case[name], str) else _share(case[name]) for name in columns)]
        for place, case in enumerate(cases[:_FIRST_CASES], 1)
    ]
    yield Table(["Case", *columns], rows, total=len(cases))
    if len(cases[0]) > len(columns):
        yield Text(f"These are the first of {len(cases[0]):,} columns. --out FILE writes them all.", "note")


def _share(probability: float | None) -> str:
    """Four decimals, unless they would pass off a small probability as an impossible one."""
    if probability is None:
        return MISSING
    return f"{probability:.1e}" if 0 < probability < 5e-5 else number(probability, 4)
