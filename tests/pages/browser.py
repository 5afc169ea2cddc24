"""Makes reports with callsim, and opens them in Chromium as a reader would."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.by import By
    from selenium.webdriver.support.ui import Select, WebDriverWait
    HAS_BROWSER = shutil.which("chromium") and shutil.which("chromedriver")
except ImportError:
    HAS_BROWSER = False
if not HAS_BROWSER:
    print("this needs the Debian packages python3-selenium and chromium-driver")
    sys.exit(1 if os.environ.get("CI") == "true" else 77)

PROGRAMS = Path(__file__).resolve().parents[2] / "firmware/programs"
CALLSIM = Path(os.environ["CALLSIM_PROGRAM"]).resolve()


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update",
                 "--disable-dev-shm-usage", "--remote-debugging-pipe",
                 "--host-resolver-rules=MAP * ~NOTFOUND",
                 *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def set_screen(browser, width=1200, theme="light"):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                            {"features": [{"name": "prefers-color-scheme", "value": theme}]})


def number(text):
    return float(text.replace(",", ""))


class PageTest(unittest.TestCase):
    """Each test has a folder of its own, and fails if a page logs an error or fetches anything."""

    maxDiff = 2000

    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior",
                                     {"behavior": "allow", "downloadPath": str(self.folder)})
        set_screen(self.browser)

    def tearDown(self):
        self.assertEqual([entry["message"] for entry in self.browser.get_log("browser")], [])

    def shell(self, script, status=0):
        """Runs in the test's folder, with callsim on PATH and the examples in $P."""
        environment = {**os.environ, "P": str(PROGRAMS),
                       "PATH": f"{CALLSIM.parent}:{os.environ['PATH']}"}
        outcome = subprocess.run(["sh", "-c", script], cwd=self.folder, env=environment, check=False,
                                 stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
        self.assertEqual(outcome.returncode, status, f"{script}\n{outcome.stderr}")
        return outcome

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def json_in(self, name):
        return json.loads((self.folder / name).read_text())

    def rows_in(self, name):
        with open(self.folder / name, newline="") as file:
            return list(csv.DictReader(file))

    def open(self, name):
        self.browser.get("about:blank")
        self.browser.get((self.folder / name).as_uri())
        self.assertEqual(self.js("performance.getEntriesByType('resource').length"), 0)

    def js(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, name):
        """Empty if it is hidden."""
        return self.find(f"#{name}").text

    def click(self, selector):
        self.js(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'center'}})")
        self.find(selector).click()

    def pick(self, name, text):
        Select(self.find(f"#{name}")).select_by_visible_text(text)

    def labelled(self, container, label):
        return self.browser.find_element(
            By.XPATH, f"//*[@id='{container}']/label[starts-with(normalize-space(), '{label}')]/*")

    def sort_by(self, table, heading):
        self.browser.find_element(By.XPATH, f"//*[@id='{table}']//th/button[.='{heading}']").click()

    def table(self, name):
        """The rows that are shown."""
        heading, *rows = self.js(f"[...document.querySelectorAll('#{name} tr')]"
                                 ".map((row) => [...row.cells].map((cell) => cell.textContent))")
        return [dict(zip(heading, row, strict=True)) for row in rows]

    def figures(self):
        return dict(self.js("[...byId('figures').children].map((figure) =>"
                            "[figure.lastChild.textContent, figure.firstChild.textContent])"))

    def chart(self, name):
        """Its datasets, as Chart.js has them."""
        return json.loads(self.js(
            f"JSON.stringify(Chart.getChart('{name}').data.datasets,"
            "(key, value) => key === 'children' ? undefined : value)"))

    def bars(self, name):
        return dict(zip(self.js(f"Chart.getChart('{name}').data.labels"),
                        self.chart(name)[0]["data"], strict=True))

    def wait_until(self, condition):
        WebDriverWait(self.browser, 60, poll_frequency=0.05).until(lambda _: condition())

    def save(self, button, name):
        path = self.folder / name
        path.unlink(missing_ok=True)
        self.click(f"#{button}")
        self.wait_until(lambda: path.exists() and path.stat().st_size > 0)
        return path

    def saved_rows(self, table):
        return self.rows_in(self.save(f"{table}-csv", f"{table}.csv"))

    def command(self):
        return self.js("byId('command').textContent")
