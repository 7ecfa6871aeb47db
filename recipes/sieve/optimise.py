"""Training and running the networks."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor, nn

from lncsieve.arrays import Array, Bools, Floats

LABEL_NOISE = 0.01
"""The share of labels taken to be wrong, which caps the pull of a mislabelled transcript."""

Labelled = tuple[list[Array], Bools]
"""A network's inputs, and the answer for each row."""


def loss(logits: Tensor, labels: Tensor) -> Tensor:
    right = torch.sigmoid(torch.where(labels, logits, -logits))
    return -torch.log(LABEL_NOISE + (1 - 2 * LABEL_NOISE) * right).mean()


def optimise(
    network: nn.Module, batches: Iterator[Labelled], steps: int, rate: float, decay: float
) -> None:
    """Muon moves the hidden layers, which learn faster with it than with AdamW."""
    hidden, others = [], []
    for name, values in network.named_parameters():
        is_hidden = name.endswith("weight") and len(values) > 1
        (hidden if is_hidden else others).append(values)
    optimisers = (
        torch.optim.Muon(hidden, rate, weight_decay=decay),
        torch.optim.AdamW(others, rate, weight_decay=decay, fused=True),
    )
    # Subnormal numbers would slow training tenfold. Each thread has this setting to itself.
    torch.set_flush_denormal(True)
    network.train()
    for step, (inputs, labels) in zip(range(steps), batches, strict=False):
        network.zero_grad()
        loss(network(*map(torch.from_numpy, inputs)), torch.from_numpy(labels)).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 100, 1 - step / steps)
            optimiser.step()
    network.eval()


def shuffled_batches(
    draw: Callable[[], Labelled], size: int, rng: np.random.Generator
) -> Iterator[Labelled]:
    """Every example is seen once, since there are always fresh ones."""
    while True:
        inputs, labels = draw()
        for rows in np.array_split(rng.permutation(len(labels)), max(len(labels) // size, 1)):
            yield [part[rows] for part in inputs], labels[rows]


@torch.no_grad()
def run(network: Callable[..., Tensor], inputs: list[Array], chunk: int = 512) -> Floats:
    parts = (
        [torch.from_numpy(column[first : first + chunk]) for column in inputs]
        for first in range(0, len(inputs[0]), chunk)
    )
    return np.concatenate([network(*part).numpy() for part in parts])
