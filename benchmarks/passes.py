"""Simulated passes through the real stream reader: python -m benchmarks.passes --passes 30000

Each shoe has one unseen deck and one random camera. The reader gets no calibration, sensor or learned deck.
"""

import argparse
import secrets
import sys
from bisect import bisect_right
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks import unseen_decks
from smartshoe_vision.evaluation.contact_sheet import contact_sheet
from smartshoe_vision.evaluation.scoring import Outcome, score, upper_bound
from smartshoe_vision.readings import Image, Reading, Travel
from smartshoe_vision.recognition.deck import CARDS
from smartshoe_vision.recognition.network import Network
from smartshoe_vision.simulation.shoe import Optics, VirtualShoe
from smartshoe_vision.stream import Stream

Tile = tuple[Image | None, str, str]


def camera(random: np.random.Generator) -> Optics:
    blue, green, red = random.uniform(0.45, 1) * random.uniform(0.75, 1, 3)
    return Optics(
        scale=random.uniform(5, 8),
        exposure=random.uniform(0.00025, 0.0005),
        readout=random.uniform(0.001, 0.005),
        softness=random.uniform(0.05, 0.22),
        noise=random.uniform(1, 5),
        light=(blue, green, red),
        background=int(random.integers(5, 45)),
        turns=int(random.integers(4)),
        mono=random.random() < 0.4,
        index_first=random.random() < 0.5,
    )


def deal(
    faces: dict[str, Image],
    passes: int,
    random: np.random.Generator,
    network: Network,
    trouble: str | None = None,
) -> list[tuple[str, list[Reading]]]:
    """Each card dealt from one shoe, with the readings that began while it passed."""
    shoe, stream = VirtualShoe(int(random.integers(2**32)), camera(random)), Stream(network=network)
    dealt: list[tuple[str, list[Reading]]] = []
    starts, readings = [], []
    for _ in range(passes):
        card = dealt[-1][0] if dealt and random.random() < 0.1 else CARDS[random.integers(52)]
        pause = random.uniform(0.03, 0.6) if random.random() < 0.15 else 0
        starts.append(shoe.time)
        dealt.append((card, []))
        behind, overhang = None, None
        if trouble == "doubles":
            behind = faces[card if random.random() < 0.25 else CARDS[random.integers(52)]]
            overhang = random.uniform(3, 55) * random.choice((-1, 1))
        speed, back = random.uniform(0.2, 1.5), trouble == "push-backs"
        for frame in shoe.slide(
            faces[card], speed=speed, pause=pause, pushed_back=back, behind=behind, overhang=overhang
        ):
            readings += stream.feed(frame.image, frame.time)
    for reading in readings + stream.finish():
        dealt[bisect_right(starts, reading.started) - 1][1].append(reading)
    return dealt


def outcome(card: str, readings: list[Reading], trouble: str | None = None) -> str:
    if len(readings) != 1:
        return "doubled" if readings else Outcome.LOST
    if trouble == "doubles":
        return score([card, card], readings[0].verdict)
    if trouble == "push-backs":
        return {Travel.BACK: "right", Travel.UNCLEAR: "unclear", Travel.THROUGH: "wrong"}[readings[0].travel]
    result = score([card], readings[0].verdict)
    return "stopped" if result is Outcome.RIGHT and readings[0].travel is not Travel.THROUGH else result


def try_deck(options: argparse.Namespace, name: str) -> tuple[Counter[str], list[Tile]]:
    """One deck's share of the passes: the count of each outcome, and pictures of the failures."""
    cv2.setNumThreads(1)
    faces, network = unseen_decks.load(options.cache, name), Network()
    random = np.random.default_rng([options.seed, unseen_decks.NAMES.index(name)])
    share = len(range(options.decks.index(name), options.passes, len(options.decks)))
    tally, tiles = Counter[str](), list[Tile]()
    for done in range(0, share, options.shoe):
        for card, readings in deal(faces, min(options.shoe, share - done), random, network, options.trouble):
            tally[result := outcome(card, readings, options.trouble)] += 1
            if result != Outcome.RIGHT:
                said = " ".join(one.verdict.card or one.verdict.reason for one in readings)
                print(f"  {name} {card}: {result}, {said}", file=sys.stderr)
                if len(tiles) < 10:
                    tiles.append(
                        (readings[0].picture if readings else None, f"{card} {result} {said}"[:30], name)
                    )
    return tally, tiles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passes", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="fresh unless given")
    parser.add_argument("--shoe", type=int, default=100, help="passes before the camera changes")
    parser.add_argument(
        "--decks", nargs="+", default=unseen_decks.NAMES, choices=unseen_decks.NAMES, metavar="NAME"
    )
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/smartshoe/unseen-decks")
    parser.add_argument("--sheet", type=Path, help="where to save a contact sheet of the failures")
    parser.add_argument("--trouble", choices=("doubles", "push-backs"), help="make every pass one of these")
    parser.add_argument("--jobs", type=int, default=1, help="processes; the result does not depend on it")
    options = parser.parse_args()
    unseen_decks.fetch(options.cache)
    counts, tiles = Counter[str](), list[Tile]()
    print(f"seed {options.seed}", flush=True)
    with ProcessPoolExecutor(options.jobs) as pool:
        for name, (tally, failures) in zip(
            options.decks, pool.map(partial(try_deck, options), options.decks), strict=True
        ):
            print(
                f"{name:<26}" + ", ".join(f"{count} {kind}" for kind, count in tally.most_common()),
                flush=True,
            )
            counts += tally
            tiles += failures
    faults = sum(counts[kind] for kind in ("wrong", "phantom", "lost", "doubled"))
    print(f"{counts.total()} passes: " + ", ".join(f"{count} {kind}" for kind, count in counts.most_common()))
    print(f"right: {counts['right'] / counts.total():.3%}")
    bound = upper_bound(faults, counts.total())
    print(f"wrong, lost or doubled: {faults}, at most {bound:.4%} (95% confidence)")
    if options.sheet and tiles:
        cv2.imwrite(str(options.sheet), contact_sheet(tiles))
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
