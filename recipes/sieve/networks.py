"""The networks of the cascade."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from lncsieve.scoring.sieve.region import BODY, PADDING
from lncsieve.scoring.sieve.tables import CODON_KINDS
from lncsieve.sequence.genetic_code import genetic_code

_NOISE = 0.25
_FEATURE_NOISE = 0.15


class Perceptron(nn.Module):
    """Several small networks on the scan's outputs, trained side by side and averaged."""

    def __init__(self, sample: list[Tensor], members: int, width: int) -> None:
        """`sample` holds inputs to standardise by."""
        super().__init__()
        inputs = self._transform(*sample)
        features, counts = sample[0].shape[1], sample[1][0].numel()
        scale = 1 / (inputs.std(0) + 0.01)
        # Shrinking the many noisy inputs makes the networks lean on them last.
        scale[features:] *= 0.25
        scale[features + counts :][-1:] *= 4
        self.register_buffer("centre", inputs.mean(0))
        self.register_buffer("scale", scale)
        # The counts fingerprint a transcript; blurred, they cannot be used to recall its label.
        self.noise = torch.zeros(len(scale))
        self.noise[:features], self.noise[features : features + counts] = _FEATURE_NOISE, _NOISE
        self.members = nn.ModuleList(
            nn.Sequential(
                nn.Linear(len(scale), width),
                nn.ReLU(),
                nn.Linear(width, width // 2),
                nn.ReLU(),
                nn.Linear(width // 2, 1),
            )
            for _ in range(members)
        )

    @staticmethod
    def _transform(features: Tensor, counts: Tensor, *readings: Tensor) -> Tensor:
        counts = counts.float()
        shares = ((counts + 0.3) / (counts.sum(2, keepdim=True) + 20)).sqrt().flatten(1)
        return torch.cat([features.sign() * (features.abs() + 1).log(), shares, *readings], 1)

    def forward(self, *inputs: Tensor) -> Tensor:
        """The log-odds of coding: one row per member while training, otherwise their mean."""
        values = (self._transform(*inputs) - self.centre) * self.scale
        if self.training:
            values = values + self.noise * torch.randn_like(values)
            return torch.stack([member(values)[:, 0] for member in self.members])
        return sum(member(values) for member in self.members)[:, 0] / len(self.members)

    @torch.no_grad()
    def recalibrate(self, slope: float, intercept: float) -> None:
        for member in self.members:
            member[-1].weight *= slope
            member[-1].bias.mul_(slope).add_(intercept)


class Convolution(nn.Module):
    """Reads a window of codons and judges whether they spell a protein."""

    def __init__(self, channels: int = 32, dilations: tuple[int, ...] = (1, 2, 4)) -> None:
        super().__init__()
        tokens = torch.arange((BODY + 1) * CODON_KINDS)
        codons, places = tokens % CODON_KINDS, tokens // CODON_KINDS
        residues = torch.tensor(genetic_code().amino_acids).long().unique(return_inverse=True)[1]
        parts = [functional.one_hot(part) for part in (codons, residues[codons], places)]
        self.register_buffer("parts", torch.cat(parts, 1).float() * (places != PADDING)[:, None])
        self.embedding = nn.Parameter(0.3 * torch.randn(self.parts.shape[1], channels))
        # Two-dimensional, because PyTorch and ONNX Runtime have far faster code for those.
        self.layers = nn.ModuleList(
            nn.Conv2d(channels, channels, (1, 3), padding=(0, dilation), dilation=(1, dilation))
            for dilation in dilations
        ).to(memory_format=torch.channels_last)
        self.summary = nn.Linear(2 * channels, 48)
        self.head = nn.Linear(48, 1)

    def read(self, window: Tensor) -> Tensor:
        """The window's summary, with its log-odds last."""
        signal = functional.embedding(window.long(), self.parts @ self.embedding)
        signal = signal.transpose(1, 2)[:, :, None]
        for layer in self.layers:
            signal = (signal + layer(signal)).relu()
        totals = signal.mean((2, 3)) * (window.shape[1] / 48)
        peaks = functional.adaptive_max_pool2d(signal, 1).flatten(1)
        summary = self.summary(torch.cat([totals, peaks], 1)).relu()
        return torch.cat([summary, self.head(summary)], 1)

    def forward(self, window: Tensor) -> Tensor:
        return self.read(window)[:, -1]


class SecondOpinion(nn.Module):
    """The cascade's second stage, as one graph."""

    def __init__(self, convolution: Convolution, perceptron: Perceptron) -> None:
        super().__init__()
        self.convolution, self.perceptron = convolution, perceptron

    def forward(self, features: Tensor, counts: Tensor, window: Tensor) -> Tensor:
        return self.perceptron(features, counts, self.convolution.read(window))
