"""Make docs/pictures from the running demos. Needs the test extra, Chromium, Mosquitto and a Chinese font.

python scripts/pictures.py [FOLDER]
"""

import shutil
import subprocess
import sys
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import BrowserContext, sync_playwright

from smartshoe.demo.controls import Controls
from smartshoe.demo.mosquitto import free_port
from smartshoe.demo.table import open_demo
from smartshoe.table.inputs import PlaceBet, Sender

SEED, COUPS = 161, 52
BETS = ((2, "banker", 175), (4, "player", 500), (5, "tie", 25), (9, "banker", 1250))
HALL_CATCHES_UP = 20  # seconds: its tables first deal the hour before it opened
PATIENCE_MS = 180_000  # long enough for chance to stop one of the hall's tables


def capture(browser: BrowserContext, url: str, ready: str, size: tuple[int, int], path: Path) -> None:
    page = browser.new_page()
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(url)
    page.wait_for_selector(ready)
    page.wait_for_load_state("networkidle")
    picture = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)
    page.close()
    if picture is None or not cv2.imwrite(str(path), picture, [cv2.IMWRITE_WEBP_QUALITY, 85]):
        sys.exit(f"cannot write {path}")
    print(f"{path}: {path.stat().st_size // 1000} kB")


def table_pictures(browser: BrowserContext, folder: Path) -> None:
    with open_demo(SEED, Controls(no_pauses=True), "0") as demo:
        demo.deal(COUPS - 1)
        for seat, bet, amount in BETS:
            demo.session.submit(PlaceBet(seat, bet, Decimal(amount)), Sender("console"))
        demo.deal(COUPS)
        demo.controls.press("normal")
        pin = f"#pin={demo.pin_codes['croupier']}"
        capture(browser, demo.url, ".words.result", (1600, 900), folder / "scoreboard.webp")
        capture(browser, f"{demo.url}/console{pin}", "#play .call-list", (1180, 820), folder / "console.webp")
        capture(browser, f"{demo.url}/demo{pin}", "#reading .card", (1600, 900), folder / "demo.webp")


def hall_picture(browser: BrowserContext, folder: Path) -> None:
    command = [
        sys.executable,
        "-m",
        "smartshoe",
        "hall",
        "--demo",
        "--seed",
        str(SEED),
        "--web",
        str(port := free_port()),
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as hall:
        try:
            with suppress(subprocess.TimeoutExpired):
                sys.exit(hall.wait(HALL_CATCHES_UP))  # it has said why it could not start
            url = f"http://127.0.0.1:{port}"
            capture(browser, url, ".tile[data-state=stopped]", (1680, 1110), folder / "hall.webp")
        finally:
            hall.terminate()


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "docs/pictures"
    folder.mkdir(parents=True, exist_ok=True)
    chromium = shutil.which("chromium") or sys.exit("Chromium is not installed: sudo apt install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium).new_context(reduced_motion="reduce")
        browser.set_default_timeout(PATIENCE_MS)
        hall_picture(browser, folder)
        table_pictures(browser, folder)


if __name__ == "__main__":
    main()
