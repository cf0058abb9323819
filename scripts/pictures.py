"""Make docs/pictures from the running demo. Needs the test extra, Chromium and a Chinese font.

python scripts/pictures.py [FOLDER]
"""

import shutil
import sys
from decimal import Decimal
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import BrowserContext, sync_playwright

from smartshoe.demo.controls import Controls
from smartshoe.demo.table import Demo, open_demo
from smartshoe.table.inputs import PlaceBet, Sender

SEED, COUPS = 161, 52
BETS = ((2, "banker", 175), (4, "player", 500), (5, "tie", 25), (9, "banker", 1250))


def capture(browser: BrowserContext, url: str, ready: str, size: tuple[int, int], path: Path) -> None:
    page = browser.new_page()
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(url)
    page.wait_for_selector(ready)
    picture = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)
    page.close()
    if picture is None or not cv2.imwrite(str(path), picture, [cv2.IMWRITE_WEBP_QUALITY, 85]):
        sys.exit(f"cannot write {path}")
    print(f"{path}: {path.stat().st_size // 1000} kB")


def make(demo: Demo, browser: BrowserContext, folder: Path) -> None:
    demo.deal(COUPS - 1)
    for seat, bet, amount in BETS:
        demo.session.submit(PlaceBet(seat, bet, Decimal(amount)), Sender("console"))
    demo.deal(COUPS)
    demo.controls.press("normal")
    pin = f"#pin={demo.pin_codes['croupier']}"
    capture(browser, demo.url, ".words.result", (1600, 900), folder / "scoreboard.webp")
    capture(browser, f"{demo.url}/console{pin}", "#play .call-list", (1180, 820), folder / "console.webp")
    capture(browser, f"{demo.url}/demo{pin}", "#reading .card", (1600, 900), folder / "demo.webp")


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "docs/pictures"
    folder.mkdir(parents=True, exist_ok=True)
    chromium = shutil.which("chromium") or sys.exit("Chromium is not installed: sudo apt install chromium")
    with open_demo(SEED, Controls(no_pauses=True), "0") as demo, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        make(demo, browser.new_context(reduced_motion="reduce"), folder)


if __name__ == "__main__":
    main()
