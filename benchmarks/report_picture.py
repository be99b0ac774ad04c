"""Remake docs/report.png from fixtures/docs. Needs the test extra, and Chromium on PATH."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from chunker.cli import main

ROOT = Path(__file__).parent.parent
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

if __name__ == "__main__":
    chromium = shutil.which("chromium") or sys.exit("Chromium is not on PATH")
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        html = Path(folder, "report.html")
        split = f"{ROOT}/fixtures/docs", "-o", f"{folder}/chunks.jsonl", "--report", str(html)
        main(["split", *split], standalone_mode=False)
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": 1040, "height": 780}, device_scale_factor=1.25)
        page.goto(html.as_uri())
        note = page.locator("main > .note").bounding_box()
        clip = {"x": 0, "y": 0, "width": 1040, "height": note["y"] + note["height"] + 24}
        page.screenshot(path=ROOT / "docs/report.png", clip=clip, full_page=True)
