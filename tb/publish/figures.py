"""Picks rows of results, and writes their figures as the pages show them."""

from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

from pictures import Bar
from results import Row

PHASES = ["arguments", "linkage", "saving", "frame", "outer"]
CONVENTION = "compiler.convention"
WAITS = "memory.wait_states"
DEPTH = "regstack.int.registers"
DESIGN = "regstack.design"
POLICY = "regstack.policy"
LEVEL = "compiler.optimize"


def where(rows: list[Row], wanted: Row) -> list[Row]:
    return [row for row in rows
            if all(row.get(column) == value for column, value in wanted.items())]


def only(rows: list[Row], wanted: Row) -> Row:
    (row,) = where(rows, wanted)
    return row


def values(rows: list[Row], *columns: str) -> list[Any]:
    """What the rows have in a column, or in several, each once and in order."""
    found = dict.fromkeys(tuple(row.get(column) for column in columns) for row in rows)
    return [value if len(columns) > 1 else value[0] for value in found]


def name_of(program: str) -> str:
    return Path(program).stem


def in_calls(row: Row) -> float:
    return sum(float(row[f"phases.{phase}"]) for phase in PHASES)


def spilling(row: Row) -> float:
    return float(row["causes.spill"] + row["causes.fill"])


def mean_share(rows: list[Row], part: Callable[[Row], float]) -> float:
    """The mean over some runs of the share of their cycles that a function gives."""
    return fmean(part(row) / float(row["cycles"]) for row in rows)


def ratio_of(row: Row) -> float:
    return float(row["ratio"])


def interval(row: Row) -> Bar:
    return row["ratio"], row["ratio_interval.low"], row["ratio_interval.high"]


def change(row: Row) -> str:
    """A row's cycles against its baseline's, with the reach of their 95% interval."""
    if row["difference"] == "none":
        return "none"
    reach = 100 * (row.get("ratio_interval.high", row["ratio"]) - row["ratio"])
    return f"{row['difference']:+.1f}%" + (f" ± {reach:.1f}" if reach >= 0.05 else "")


def is_slower(row: Row) -> bool:
    return row["difference"] != "none" and float(row["difference"]) > 0


def is_faster(row: Row) -> bool:
    return row["difference"] != "none" and float(row["difference"]) < 0


def code(name: str) -> str:
    return f"`{name}`"
