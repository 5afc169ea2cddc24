"""What does a switch cost?"""

from math import hypot

import pictures
from figures import code, only, values
from page import Page
from pictures import Bar
from results import points

PASSES = 500


def text(bar: Bar) -> str:
    value, _, high = bar
    return f"{value:.0f}" + (f" ± {high - value:.0f}" if high - value >= 0.5 else "")


def divided(bar: Bar, by: float) -> Bar:
    return bar[0] / by, bar[1] / by, bar[2] / by


def fill(page: Page) -> None:
    rows = points("switches")

    def added(machine: str, step: str, program: str = "coroutines.pas") -> Bar:
        """What a step adds to a pass of the empty loop."""
        pair = [only(rows, {"machine": machine, "program": program, "step": each})
                for each in (step, None)]
        cycles = pair[0]["cycles"] - pair[1]["cycles"]
        reach = hypot(*(row["cycles_interval.high"] - row["cycles"] for row in pair))
        return divided((cycles, cycles - reach, cycles + reach), PASSES)

    machines = values(rows, "machine")
    call = {machine: added(machine, "nothing") for machine in machines}
    switch = {machine: divided(added(machine, "transfer(other)"), 2) for machine in machines}
    process = divided(added("samson", "signal(ping); wait(pong)", "processes.pas"), 2)
    in_calls = {machine: divided(switch[machine], call[machine][0]) for machine in machines}
    page.table("machines", ["Cycles", *map(code, machines)], [
        ["A call of an empty procedure", *(text(call[machine]) for machine in machines)],
        ["A switch between coroutines", *(text(switch[machine]) for machine in machines)],
        ["A switch between processes",
         *(text(process) if machine == "samson" else "" for machine in machines)]])
    page.picture("switches", pictures.bars("a switch, in empty calls", machines,
                                           {"between coroutines": list(in_calls.values())}))

    page.claim("two to three empty calls on `samson`", 2 <= in_calls["samson"][0] <= 3)
    page.claim("more than four on every other machine",
               all(in_calls[machine][0] > 4 for machine in machines if machine != "samson"))
    page.claim("A switch between processes costs more", process[1] > switch["samson"][2])
