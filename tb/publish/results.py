"""Runs the shipped studies, and keeps what the pages need of their results."""

import csv
import hashlib
import json
import shutil
import subprocess
import tomllib
from pathlib import Path
from typing import Any

Row = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
STUDIES = ROOT / "firmware/studies"
STORED = ROOT / "docs/studies/results"

# Beside what a point chose. A name that ends in a dot stands for all that start so.
KEPT = ("cycles", "cycles_interval.", "layouts", "calls", "phases.", "checks", "body", "library",
        "causes.spill", "causes.fill", "counters.compiler.checkr3.", "cost", "optimum", "programs",
        "ratio", "ratio_interval.", "difference", "ratios.body", "ratios.microseconds_at_fmax",
        "luts", "flip_flops", "ram_blocks", "fmax_mhz", "microseconds_at_fmax", "image_hash",
        "stall_cycles", "run_cycles")

# These run Debian's builds of other people's programs, so their figures move with its updates.
NOT_REPEATABLE = ("real-software",)


def study_names() -> list[str]:
    return sorted(path.stem for path in STUDIES.glob("*.toml"))


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def read_rows(path: Path) -> list[Row]:
    """Each row as a dictionary, without its empty cells."""
    def value_of(cell: str) -> object:
        try:
            return json.loads(cell)
        except ValueError:
            return cell

    with open(path, newline="") as file:
        return [{column: cell if column.endswith("hash") else value_of(cell)
                 for column, cell in row.items() if cell} for row in csv.DictReader(file)]


def copy_kept_columns(source: Path, target: Path) -> None:
    def rounded(cell: str) -> str:
        is_fraction = "." in cell and cell.lstrip("-").replace(".", "", 1).isdigit()
        return repr(round(float(cell), 5)) if is_fraction else cell

    with open(source, newline="") as file:
        header, *rows = csv.reader(file)
    kept = [index for index, column in enumerate(header) if index <= header.index("status") or
            any(column == name or name.endswith(".") and column.startswith(name) for name in KEPT)]
    with open(target, "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [rounded(row[index]) for index in kept] for row in [header, *rows])


def points(study: str) -> list[Row]:
    return read_rows(STORED / f"{study}.csv")


def means(study: str) -> list[Row]:
    return read_rows(STORED / f"{study}.means.csv")


def choices_of(point: Row) -> Row:
    columns = list(point)
    return {column: point[column] for column in columns[:columns.index("status")]}


def sample_of(rows: list[Row]) -> list[int]:
    """The indices of points that cover each configuration, and each program on each machine."""
    def traits(row: Row) -> set[object]:
        choices = choices_of(row)
        program = choices.pop("program")
        return {(program, choices["machine"]), digest(choices)}

    uncovered = [traits(row) for row in rows]
    chosen = []
    while any(uncovered):
        chosen.append(max(range(len(rows)), key=lambda index: len(uncovered[index])))
        uncovered = [rest - uncovered[chosen[-1]] for rest in uncovered]
    return sorted(chosen)


def case_of(point: Row, parameters: list[str]) -> str:
    """A study's case that runs a point again, with its first layout."""
    keys = {"traces" if "optimum" in point else "programs": point["program"],
            "machines": point["machine"]}
    keys |= {f"settings.{column}": value for column, value in choices_of(point).items()
             if "." in column}
    keys |= {f"parameters.{name}": point.get(name, "") for name in parameters}
    if "layouts" in point:
        keys["settings.compiler.layout_seed"] = 1
    return "[[case]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


class Sweeper:
    """All studies share one folder, so that a run which several of them have is made once."""

    def __init__(self, callsim: Path, folder: Path, jobs: int) -> None:
        self.command = [str(callsim.resolve()), "sweep", "--jobs", str(jobs), "-o", str(folder)]
        self.folder = folder
        self.studies = folder / "firmware/studies"
        for part in "studies", "programs/pascal":
            shutil.copytree(ROOT / "firmware" / part, folder / "firmware" / part,
                            dirs_exist_ok=True)

    def sweep(self, study: str) -> None:
        (self.folder / "means.csv").unlink(missing_ok=True)
        outcome = subprocess.run([*self.command, self.studies / f"{study}.toml"], check=False,
                                 stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if outcome.returncode != 0 or "warning" in outcome.stderr:
            raise SystemExit(f"{study}.toml did not run cleanly:\n{outcome.stderr}")

    def store(self, study: str) -> None:
        self.sweep(study)
        copy_kept_columns(self.folder / "results.csv", STORED / f"{study}.csv")
        if (self.folder / "means.csv").exists():
            copy_kept_columns(self.folder / "means.csv", STORED / f"{study}.means.csv")

    def sample(self, study: str) -> list[str]:
        """Runs some of a study's stored points. Gives a line for each of the study's files, and
        one for each run, which changes if any of its kept figures does."""
        keys = tomllib.loads((STUDIES / f"{study}.toml").read_text())
        files = [f"{study}.toml {digest(keys)}",
                 *(f"{path.name} {digest(read_rows(path))}"
                   for path in sorted(STORED.glob(f"{study}.*csv")))]
        if study in NOT_REPEATABLE:
            return files
        parameters = sorted({name for table in [keys, *keys.get("case", [])]
                             for name in table.get("parameters", {})})
        rows = points(study)
        indices = sample_of(rows)
        (self.studies / "sample.toml").write_text(
            "".join(case_of(rows[index], parameters) for index in indices))
        self.sweep("sample")
        copy_kept_columns(self.folder / "results.csv", self.folder / "sample.csv")
        # The bytes of an x86 image depend on the host's linker, though its cycles do not.
        runs = [run | {"image_hash": ""} for run in read_rows(self.folder / "sample.csv")]
        return [*files, *(f"point {index + 1}: {run['cycles']} cycles {digest(run)}"
                          for index, run in zip(indices, runs, strict=True))]
