"""The three networks and their losses. Only operations that OpenCV 4.6 runs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.evidence import GLYPHS, SUITS
from smartshoe_vision.recognition.index import CORRECTION_UNIT, Floats, even_contrast, standardise
from training.crops import UNKNOWN

RANKS = len(GLYPHS) + 1
CLASSES = RANKS + len(SUITS) + 1


def _convolutions(*layers: tuple[int, int], first_kernel: int) -> nn.Sequential:
    """Each layer is (channels, stride)."""
    stack, before, kernel = nn.Sequential(), 1, first_kernel
    for channels, stride in layers:
        stack.append(nn.Conv2d(before, channels, kernel, stride, kernel // 2, bias=False))
        stack.append(nn.BatchNorm2d(channels)).append(nn.ReLU(inplace=True))
        before, kernel = channels, 3
    return stack


def _dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Flatten(), nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU()
    )


def finder() -> nn.Module:
    body = _convolutions((16, 2), (24, 2), (32, 1), (48, 2), (48, 1), (48, 1), (48, 1), first_kernel=5)
    head = nn.Conv2d(48, 6, 1)
    assert head.bias is not None
    head.bias.data[0] = -4  # few cells hold an index
    return body.append(head)


class ReaderNet(nn.Module):  # type: ignore[misc]
    """Gives the logits of rank and suit, the correction, and the embedding, in one row."""

    def __init__(self) -> None:
        super().__init__()
        self.body = _convolutions((16, 2), (24, 1), (48, 2), (48, 1), (64, 2), (64, 1), first_kernel=5)
        self.body.extend(_dense(64 * 4 * 7, 128))
        self.head = nn.Linear(128, CLASSES + 4)

    def forward(self, crops: Tensor) -> Tensor:
        embedding = self.body(crops)
        return torch.cat([self.head(embedding), embedding], dim=1)


def checker() -> nn.Module:
    """Of another shape than the reader, and asked another question, so that their mistakes differ."""
    body = _convolutions((24, 2), (48, 2), (48, 1), (64, 2), (64, 1), (96, 2), first_kernel=5)
    return body.extend(_dense(96 * 2 * 4, 128)).append(nn.Linear(128, len(GLYPHS) + len(SUITS)))


def _yes_or_no(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, truth.clamp(min=0), (truth != UNKNOWN).float(), reduction="sum"
    )


def finder_loss(cells: Tensor, labels: Tensor) -> Tensor:
    placing = ((cells[:, 1:5] - labels[:, 1:5]).abs() * labels[:, 6:]).sum(dim=(0, 2, 3))
    placed = (placing * torch.tensor([0.25, 0.25, 0.7, 0.7])).sum()
    return (
        _yes_or_no(cells[:, 0], labels[:, 0]) + placed + 0.07 * _yes_or_no(cells[:, 5], labels[:, 5])
    ) / len(cells)


def reader_loss(rows: Tensor, labels: Tensor) -> Tensor:
    rank = functional.cross_entropy(rows[:, :RANKS], labels[:, 0].long())
    suit = functional.cross_entropy(rows[:, RANKS:CLASSES], labels[:, 1].long(), ignore_index=UNKNOWN)
    placing = (rows[:, CLASSES : CLASSES + 4] * CORRECTION_UNIT - labels[:, 3:]).abs() * labels[:, 2:3]
    return rank + 0.7 * suit + 6 * placing.mean()


def checker_loss(rows: Tensor, labels: Tensor) -> Tensor:
    ranks = (labels[:, :1] == torch.arange(len(GLYPHS))).float()
    suits = (labels[:, 1:2] == torch.arange(len(SUITS))).float()
    suits[labels[:, 1] == UNKNOWN] = UNKNOWN
    return _yes_or_no(rows, torch.cat([ranks, suits], dim=1)) / len(rows)


@dataclass(frozen=True)
class Design:
    build: Callable[[], nn.Module]
    prepare: Callable[[Image], Floats]
    loss: Callable[[Tensor, Tensor], Tensor]
    batch: int


DESIGNS = {
    "finder": Design(finder, lambda scenes: np.stack([even_contrast(s) for s in scenes]), finder_loss, 64),
    "reader": Design(ReaderNet, standardise, reader_loss, 128),
    "checker": Design(checker, standardise, checker_loss, 128),
}
