"""Training and running the networks."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from lncsieve.arrays import Array, Bools, Floats

LABEL_NOISE = 0.01
"""The share of labels taken to be wrong, which caps the pull of a mislabelled transcript."""


def loss(logits: Tensor, labels: Tensor) -> Tensor:
    right = torch.sigmoid(torch.where(labels, logits, -logits))
    return -torch.log(LABEL_NOISE + (1 - 2 * LABEL_NOISE) * right).mean()


def optimise(
    network: nn.Module,
    batches: Iterable[tuple[list[Array], Bools]],
    steps: int,
    rate: float,
    decay: float,
) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.05)
    network.train()
    for _, (inputs, labels) in zip(range(steps), batches, strict=False):
        optimiser.zero_grad()
        loss(network(*map(torch.from_numpy, inputs)), torch.from_numpy(labels)).backward()
        optimiser.step()
        schedule.step()
    network.eval()


@torch.no_grad()
def run(network: nn.Module, inputs: list[Array], chunk: int = 2048) -> Floats:
    parts = (
        [torch.from_numpy(column[first : first + chunk]) for column in inputs]
        for first in range(0, len(inputs[0]), chunk)
    )
    return np.concatenate([network(*part).numpy() for part in parts])
