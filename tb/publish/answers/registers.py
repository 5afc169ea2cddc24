"""Which register stack is quickest, and how deep?"""

from statistics import geometric_mean

import pictures
from figures import DEPTH, DESIGN, change, code, mean_share, spilling, values, where
from page import Page
from results import Row, means, points

WORK, RECOMPILED, RECURSION = "larger programs", "recompiled", "deep recursion"
TIME = "ratios.microseconds_at_fmax"


def figure(unit: Row, column: str, form: str = ",") -> str:
    return format(unit[column], form) if column in unit else "–"


def fill(page: Page) -> None:
    rows, wholes = points("registers"), means("registers")
    units = where(wholes, {"work": WORK})

    def runs(unit: Row, work: str) -> list[Row]:
        return where(rows, {DESIGN: unit[DESIGN], DEPTH: unit[DEPTH], "work": work})

    def microseconds(unit: Row, work: str) -> float:
        """0 if the unit does not fit the chip, or did not do that work."""
        times = [row.get("microseconds_at_fmax", 0) for row in runs(unit, work)]
        return geometric_mean(times) if times and all(times) else 0

    def quickest(work: str, design: str | None = None) -> Row:
        return min((unit for unit in units
                    if microseconds(unit, work) and design in (None, unit[DESIGN])),
                   key=lambda unit: microseconds(unit, work))

    def described(unit: Row) -> str:
        blocks = f" and {unit['ram_blocks']} RAM blocks" if unit["ram_blocks"] else ""
        return (f"{unit[DEPTH]} registers, which take {microseconds(unit, WORK):,.0f} "
                f"microseconds with {unit['luts']:,} LUTs{blocks}")

    best, plain = quickest(WORK), quickest(WORK, "plain")
    slowest_clock = best["fmax_mhz"] * best[TIME] / plain[TIME]
    page.paragraph("winner", (
        f"**The {best[DESIGN]} design wins.** Its quickest depth is {described(best)}. The plain "
        f"design's is {described(plain)}: {plain[TIME] / best[TIME]:.2f} times the time, with "
        f"{plain['luts'] / best['luts']:.1f} times the LUTs. The winner stays ahead as long as the "
        f"rest of the processor can run at {slowest_clock:.0f} MHz or more."))
    alike = where(units, {DESIGN: best[DESIGN]})
    clocks = [unit["fmax_mhz"] for unit in alike]
    fewest_cycles = min(unit["ratio"] for unit in alike)
    enough = next(unit for unit in alike if unit["ratio"] < 1.01 * fewest_cycles)
    page.paragraph("depth", (
        f"**For these programs {enough[DEPTH]} registers are enough.** They come within 1% of the "
        f"fewest cycles of any depth, with {enough['luts']:,} LUTs. The {best[DESIGN]} design's Fmax "
        f"lies between {min(clocks):.0f} and {max(clocks):.0f} MHz, and does not fall with depth. "
        "Which depth has the highest is an accident of the tools, so do not choose a depth by it. "
        "Only deep recursion pays for more registers."))
    page.claim("does not fall with depth", clocks != sorted(clocks)[::-1])
    page.table("units", ["Design", "Depth", "LUTs", "Flip-flops", "RAM blocks", "Fmax, MHz",
                         "Cycles", "In spills and fills", "The same in `ackermann`"],
               [[code(unit[DESIGN]), unit[DEPTH], figure(unit, "luts"), figure(unit, "flip_flops"),
                 figure(unit, "ram_blocks"), figure(unit, "fmax_mhz", ".1f"), change(unit),
                 *(f"{mean_share(runs(unit, work), spilling):.1%}" for work in (WORK, RECURSION))]
                for unit in units])
    page.table("times", ["Design", "Depth", "Larger programs", "The same, recompiled",
                         "`ackermann`"],
               [[code(unit[DESIGN]), unit[DEPTH],
                 *(f"{microseconds(unit, work):,.0f}" if microseconds(unit, work) else "–"
                   for work in (WORK, RECOMPILED, RECURSION))]
                for unit in units if microseconds(unit, WORK)])
    page.picture("registers", pictures.curves(
        "registers", "time, over that of the plain design with 16 registers",
        {f"{design}, {work}": [(row[DEPTH], row[TIME]) for row in
                               where(wholes, {DESIGN: design, "work": work}) if TIME in row]
         for design in values(units, DESIGN) for work in (WORK, RECURSION)}, "set logscale x 2"))

    one_image = where(rows, {"work": WORK}) + where(rows, {"work": RECURSION})
    series = [where(one_image, {"program": program, DESIGN: design})
              for program, design in values(one_image, "program", DESIGN)]
    page.claim("every design and depth runs the same images",
               len(values(one_image, "image_hash")) == len(values(one_image, "program")))
    page.claim("More registers never cost more cycles",
               all(deeper["cycles"] <= row["cycles"]
                   for own in series for row, deeper in zip(own, own[1:])))
    page.claim("it is quicker at every depth than the plain design is at any",
               all(microseconds(unit, work) < microseconds(quickest(work, "plain"), work)
                   for unit in where(units, {DESIGN: "pipelined"}) for work in (WORK, RECOMPILED)))
