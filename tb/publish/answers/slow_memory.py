"""What if memory gets slower?"""

from statistics import geometric_mean

import pictures
from figures import WAITS, change, code, interval, only, ratio_of, values, where
from page import Page
from results import Row, means, points

OWN, NARROW = "its own", "2 bytes"


def fill(page: Page) -> None:
    rows, wholes = points("slow-memory"), means("slow-memory")
    machines, waits = values(rows, "machine"), max(values(rows, WAITS))
    wide = values(where(rows, {"bus": NARROW}), "machine")

    def slow(machine: str, bus: str) -> Row:
        return {"machine": machine, "bus": bus if machine in wide else OWN, WAITS: waits}

    def slowed(machine: str, bus: str) -> Row:
        return only(wholes, slow(machine, bus))

    def stalls(machine: str, bus: str) -> float:
        """The cycles that a wait state adds."""
        return geometric_mean(row["cycles"] * (1 - 1 / row["ratio"]) / waits
                              for row in where(rows, slow(machine, bus)))

    page.picture("slow-memory", pictures.bars(
        f"cycles with {waits} wait states over those with none", machines,
        {name: [interval(slowed(machine, bus)) for machine in machines]
         for name, bus in (("its own bus", OWN), ("a bus of 2 bytes", NARROW))}))
    page.table("machines", ["Machine", "Cycles, own bus", "Cycles, 2 bytes",
                            "Thousands of stalls, own bus", "Thousands of stalls, 2 bytes"],
               [[code(machine), *(change(slowed(machine, bus)) for bus in (OWN, NARROW)),
                 *(f"{stalls(machine, bus) / 1000:,.0f}" for bus in (OWN, NARROW))]
                for machine in machines])

    def ranked(bus: str) -> list[str]:
        return sorted(machines, key=lambda machine: stalls(machine, bus))

    page.claim("The wide x86 cores lose the most and `pdp11` the least, on either bus",
               all(order[0] == "pdp11" and set(order[-2:]) == {"x86-32", "x86-64"} for order in
                   (sorted(machines, key=lambda machine: ratio_of(slowed(machine, bus)))
                    for bus in (OWN, NARROW))))
    page.claim("`samson` and the wide x86 cores stall least often",
               set(ranked(OWN)[:3]) == {"samson", "x86-32", "x86-64"})
    page.claim("the wide x86 cores stall more often than the two 16-bit machines",
               min(stalls(name, NARROW) for name in ("x86-32", "x86-64")) >
               max(stalls(name, NARROW) for name in ("pdp11", "i8086")))
    page.claim("`samson` stays within a third of those two",
               all(abs(stalls("samson", NARROW) / stalls(name, NARROW) - 1) < 1 / 3
                   for name in ("pdp11", "i8086")))
