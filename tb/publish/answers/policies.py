"""Which spill policy is best?"""

import pictures
from figures import (DEPTH, POLICY, change, code, is_faster, is_slower, mean_share, only, spilling,
                     values, where)
from page import Page
from results import means, points

ALONE, PROCESSOR = {"on": "the unit alone"}, {"on": "the processor"}


def fill(page: Page) -> None:
    rows = points("policies")
    replays = where(rows, ALONE)
    names, depths = values(rows, POLICY), values(replays, DEPTH)
    wholes = {name: only(means("policies"), PROCESSOR | {POLICY: name}) for name in names}

    def over_optimum(policy: str, depth: int) -> float:
        own = where(replays, {POLICY: policy, DEPTH: depth})
        return float(sum(row["cost"] for row in own) / sum(row["optimum"] for row in own))

    def total(column: str, policy: str) -> list[tuple[float, float]]:
        return [(depth, sum(row[column] for row in where(replays, {POLICY: policy, DEPTH: depth}))
                 / 1000) for depth in depths]

    def share(policy: str) -> float:
        return mean_share(where(rows, PROCESSOR | {POLICY: policy}), spilling)

    page.table("unit", ["Cost over the optimum", *(f"{depth} registers" for depth in depths)],
               [[code(name), *(f"{over_optimum(name, depth):.2f}" for depth in depths)]
                for name in names])
    page.table("processor", ["Policy", "Share in spills and fills", "Cycles, against `lazy`"],
               [[code(name), f"{share(name):.1%}", "" if name == "lazy" else change(wholes[name])]
                for name in names])
    page.picture("policies", pictures.curves(
        "registers", "cost of all six programs, in thousands",
        {name: total("cost", name) for name in names} | {"the optimum": total("optimum", "lazy")},
        "set logscale y\nset yrange [*:*]"))

    page.claim("`lazy` has the least cost at every depth",
               all(min(names, key=lambda name: over_optimum(name, depth)) == "lazy"
                   for depth in depths))
    page.claim("no other policy makes the processor quicker",
               not any(map(is_faster, wholes.values())))
    page.claim("`restore` and `flush` are slower",
               is_slower(wholes["restore"]) and is_slower(wholes["flush"]))
    page.claim("`block` and `background` change the processor's cycles by under 2%",
               all(abs(wholes[name]["ratio"] - 1) < 0.02 for name in ("block", "background")))
