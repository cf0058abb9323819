"""Trains one network on rendered pictures, and exports it for cv2.dnn."""

import time
import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.index import Floats
from training.nets import DESIGNS


class Muon:
    """Momentum, orthogonalised for each layer (Keller Jordan's Muon). It needs far fewer steps than Adam.

    torch.optim.Muon takes no convolutions and works in bfloat16, which most CPUs only emulate.
    """

    def __init__(self, weights: list[nn.Parameter]) -> None:
        self._weights = weights
        self._momenta = [torch.zeros_like(weight) for weight in weights]

    def step(self, rate: float) -> None:
        for weight, momentum in zip(self._weights, self._momenta, strict=True):
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 0.1)
            update = _orthogonal(weight.grad.lerp(momentum, 0.9).flatten(1))
            weight.data.mul_(1 - rate * 0.03).add_(update.view(weight.shape), alpha=-rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    values, vectors = torch.linalg.eigh(matrix @ matrix.T)
    floor = values[-1] * 1e-4 + 1e-20
    return (vectors * (values.clamp(min=0) + floor).rsqrt()) @ vectors.T @ matrix


def fit(
    name: str, net: nn.Module, pictures: Image, labels: Floats, showings: int, seed: int, rate: float = 0.02
) -> None:
    """Show the network `showings` pictures, drawn from the pool without replacement while it lasts."""
    design, numbers = DESIGNS[name], np.random.default_rng(seed)
    net.train().to(memory_format=torch.channels_last)
    hidden = [weight for weight in net.parameters() if weight.ndim > 1][1:-1]
    muon = Muon(hidden)
    adam = torch.optim.AdamW(
        [p for p in net.parameters() if all(p is not h for h in hidden)], weight_decay=0.01
    )
    order = np.concatenate([numbers.permutation(len(pictures)) for _ in range(showings // len(pictures) + 1)])
    steps, started, losses = showings // design.batch, time.process_time(), []
    for step in range(steps):
        chosen = order[step * design.batch : (step + 1) * design.batch]
        batch = torch.from_numpy(design.prepare(pictures[chosen]))[:, None]
        loss = design.loss(
            net(batch.contiguous(memory_format=torch.channels_last)), torch.from_numpy(labels[chosen])
        )
        net.zero_grad()
        torch.autograd.backward(loss)
        share = min((step + 1) / 40, 1 - step / steps)
        adam.param_groups[0]["lr"] = share * rate * 0.2
        adam.step()
        muon.step(share * rate)
        losses.append(loss.item())
        if (step + 1) % max(1, steps // 10) == 0:
            seconds = time.process_time() - started
            print(
                f"{name}: {(step + 1) / steps:4.0%}, loss {np.mean(losses):.4f}, {seconds:.0f} s", flush=True
            )
            losses.clear()


def export(net: nn.Module, shape: tuple[int, ...], path: Path) -> None:
    """Batch normalisation is folded into the convolutions. The finder takes a picture of any size."""
    net.eval().to(memory_format=torch.contiguous_format)
    free = {"picture": {2: "height", 3: "width"}} if path.stem == "finder" else None
    example = (torch.zeros(1, 1, *shape),)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            net, example, path, input_names=["picture"], dynamic_axes=free, opset_version=11, dynamo=False
        )
