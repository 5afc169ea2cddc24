"""Times the page of a study of 50,000 points, and saves pictures of every kind of page to look at.

usage: measure.py FOLDER
"""

import base64
import subprocess
import sys
import time
from pathlib import Path

from browser import CALLSIM, PROGRAMS, set_screen, start_browser

LARGE = f"""programs = ["{PROGRAMS}/pascal/fib.pas", "{PROGRAMS}/pascal/nesting.pas"]
machines = ["x86-64", "samson"]
settings.memory.wait_states = "0..24"
labels.a = "1..500"
chart.x = "a"
chart.pareto = ["a", "cycles"]
"""
SMALL = f"""programs = ["{PROGRAMS}/pascal/fib.pas", "{PROGRAMS}/pascal/tak.pas"]
machines = ["i8086", "samson"]
settings.memory.wait_states = [0, 2, 4, 8]
settings.cache.size = 256
layouts = 3
baseline.memory.wait_states = 0
"""
PAGES = f"""cd "$1"; c={CALLSIM}; p={PROGRAMS}/pascal
$c run $p/man-or-boy.pas --machine samson --report run.html --stats a.json --lines
$c run $p/man-or-boy.pas --machine samson --set compiler.convention=save-all --stats b.json --lines
$c diff a.json b.json --report diff.html
$c compare $p/fib.pas --layouts 2 --report compare.html
$c sweep small.toml -o small --report study.html
$c sweep large.toml -o large --report large.html
"""
CONTROLS = {
    "another figure": "byId('y').value = 'microseconds'; byId('y').onchange()",
    "another axis": "byId('x').value = 'memory.wait_states'; byId('x').onchange()",
    "a figure across": "byId('x').value = 'cycles'; byId('x').onchange()",
    "hide a machine": "byId('machines-0').click()",
    "show it again": "byId('machines-0').click()",
    "hide a curve": "byId('legend-0').click()",
    "sort": "byId('table-sort-6').click()",
    "filter": "byId('filter-0').selectedIndex = 1; byId('filter-0').onchange()",
}


def seconds_until_drawn(browser, action):
    start = time.perf_counter()
    action()
    browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
    return time.perf_counter() - start


def save_picture(browser, page, width, theme):
    set_screen(browser, width, theme)
    browser.get(page.as_uri())
    height = browser.execute_script("return document.documentElement.scrollHeight")
    picture = browser.execute_cdp_cmd("Page.captureScreenshot", {
        "captureBeyondViewport": True,
        "clip": {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}})
    page.with_name(f"{page.stem}-{width}-{theme}.png").write_bytes(base64.b64decode(picture["data"]))


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "large.toml").write_text(LARGE)
    (folder / "small.toml").write_text(SMALL)
    subprocess.run(["sh", "-ec", PAGES, "sh", folder], check=True, stdout=subprocess.DEVNULL)
    with start_browser() as browser:
        set_screen(browser)
        large = folder / "large.html"
        print(f"50,000 points: {large.stat().st_size / 1e6:.1f} MB")
        print(f"{seconds_until_drawn(browser, lambda: browser.get(large.as_uri())):5.2f} s  open")
        for name, script in CONTROLS.items():
            print(f"{seconds_until_drawn(browser, lambda: browser.execute_script(script)):5.2f} s  {name}")
        for page in "run", "compare", "study", "diff":
            for width in 1200, 390:
                for theme in "light", "dark":
                    save_picture(browser, folder / f"{page}.html", width, theme)
    print(f"pictures: {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
