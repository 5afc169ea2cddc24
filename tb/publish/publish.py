#!/usr/bin/env python3
"""Makes the tables and pictures of docs/studies from the studies in firmware/studies."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

sys.dont_write_bytecode = True

from answers import PAGES
from page import Page
from results import STORED, Sweeper, study_names


def sample_file(study: str) -> Path:
    return STORED / f"{study}.sample.txt"


def run_studies(sweeper: Sweeper, studies: list[str]) -> None:
    STORED.mkdir(exist_ok=True)
    for study in studies:
        print(f"running {study}.toml", file=sys.stderr)
        sweeper.store(study)
        sample_file(study).write_text("".join(f"{line}\n" for line in sweeper.sample(study)))


def stale_results(sweeper: Sweeper) -> Iterator[str]:
    for study in study_names():
        if not sample_file(study).exists():
            yield f"{study}.toml has no stored results"
            continue
        lines = sample_file(study).read_text().splitlines()
        for before, now in zip_longest(lines, sweeper.sample(study)):
            if before != now:
                yield f'the results of {study}.toml are stale: "{before}" is now "{now}"'
                break


def filled_pages() -> Iterator[Page]:
    for name, fill in PAGES.items():
        page = Page(name)
        fill(page)
        yield page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "check"])
    parser.add_argument("callsim", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--folder", type=Path, help="keeps the finished runs, to resume from")
    parser.add_argument("--only", nargs="*", choices=study_names(), default=study_names(),
                        help="write runs only these studies, and keeps the others' results")
    options = parser.parse_args()
    faults: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        sweeper = Sweeper(options.callsim, options.folder or Path(folder), options.jobs)
        if options.action == "write":
            run_studies(sweeper, options.only)
            for page in filled_pages():
                page.write()
        else:
            faults += stale_results(sweeper)
    faults += [fault for page in filled_pages() for fault in page.faults()]
    if faults:
        advice = "./dev studies makes the tables again; the claims are in tb/publish/answers."
        raise SystemExit("\n".join([*faults, advice]))


if __name__ == "__main__":
    main()
