"""Retrains the shipped model from nothing: `python -m training`, in the vision folder."""

import argparse
import os
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import torch

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.index import Floats
from smartshoe_vision.recognition.network import MODEL
from training.crops import render_crops
from training.fetch import fetch
from training.fit import export, fit
from training.mistakes import render_mistakes
from training.nets import DESIGNS
from training.scenes import render_scenes
from training.stock import gather

SCENES, CROPS, MISTAKES = 150_000, 700_000, 45_000
SHOWINGS = {"finder": 800_000, "reader": 2_000_000, "checker": 2_200_000}


class Recipe:
    """Four jobs in two rounds, each on one core. The same seed and sources give the same pictures."""

    def __init__(self, work: Path, seed: int, share: float) -> None:
        self.work, self.seed, self.share = work, seed * 10, share

    def finder(self) -> None:
        stock = gather(self.work / "sources", self.seed)
        self._train("finder", *render_scenes(stock, self._some(SCENES), self.seed + 1))
        self._save("mistakes", *render_mistakes(stock, self.work, self._some(MISTAKES), self.seed + 2))

    def crops(self) -> None:
        stock = gather(self.work / "sources", self.seed)
        self._save("crops", *render_crops(stock, self._some(CROPS), self.seed + 3))

    def reader(self, name: str) -> None:
        pools = [np.load(self.work / f"{pool}.npz") for pool in ("crops", "mistakes")]
        pictures, labels = (np.concatenate([pool[part] for pool in pools]) for part in ("pictures", "labels"))
        self._train(name, pictures, labels)

    def _some(self, count: int) -> int:
        return max(128, round(count * self.share))

    def _save(self, name: str, pictures: Image, labels: Floats) -> None:
        np.savez(self.work / f"{name}.npz", pictures=pictures, labels=labels)
        print(f"{name}: {len(pictures):,} rendered", flush=True)

    def _train(self, name: str, pictures: Image, labels: Floats) -> None:
        seed = self.seed + 4 + list(DESIGNS).index(name)
        torch.manual_seed(seed)
        net = DESIGNS[name].build()
        fit(name, net, pictures, labels, self._some(SHOWINGS[name]), seed)
        torch.save(net.state_dict(), self.work / f"{name}.pt")
        export(net, pictures.shape[1:], self.work / f"{name}.onnx")


def _one_core() -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument(
        "--work", type=Path, default=Path("build/training"), help="for sources and pictures (2 GB)"
    )
    parser.add_argument("--out", type=Path, default=MODEL, help="for the model (default: the shipped one)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--share", type=float, default=1.0, help="of the full recipe: 0.1 gives a rough model"
    )
    parser.add_argument("--cores", type=int, choices=(1, 2), default=2)
    options = parser.parse_args()

    started = time.monotonic()
    print("Fetching typefaces and card art", flush=True)
    fetch(options.work / "sources")
    recipe = Recipe(options.work, options.seed, options.share)
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(options.cores, get_context("spawn"), _one_core) as pool:
        for job in [pool.submit(recipe.finder), pool.submit(recipe.crops)]:
            job.result()
        list(pool.map(recipe.reader, ("reader", "checker")))
    options.out.mkdir(parents=True, exist_ok=True)
    for name in DESIGNS:
        shutil.copyfile(options.work / f"{name}.onnx", options.out / f"{name}.onnx")
    print(f"Wrote the model to {options.out} in {(time.monotonic() - started) / 60:.0f} minutes")
