"""The two networks of the cascade."""

import torch
from torch import Tensor, nn

from lncsieve.scoring.sieve.region import SHIFTED
from lncsieve.scoring.sieve.scan import FEATURES
from lncsieve.scoring.sieve.tables import CODON_KINDS
from lncsieve.sequence.genetic_code import genetic_code

HIDDEN = 64


class Perceptron(nn.Module):
    """Scores every transcript from the scan's features and counts."""

    def __init__(self, features: Tensor, counts: Tensor) -> None:
        """The arguments are a sample to standardise by."""
        super().__init__()
        sample = self._transform(features, counts)
        # Shrinking the many noisy counts makes the network lean on them last.
        scale = 1 / (sample.std(0) + 0.01)
        scale[len(FEATURES) :] *= 0.3
        self.register_buffer("centre", sample.mean(0))
        self.register_buffer("scale", scale)
        self.body = nn.Sequential(
            nn.Linear(sample.shape[1], 128),
            nn.ReLU(),
            nn.Dropout(0.1),
            nn.Linear(128, HIDDEN),
            nn.ReLU(),
        )
        self.head = nn.Linear(HIDDEN, 1)

    @staticmethod
    def _transform(features: Tensor, counts: Tensor) -> Tensor:
        counts = counts.float()
        shares = (counts + 0.3) / (counts.sum(2, keepdim=True) + 20)
        return torch.cat(
            [features.sign() * (features.abs() + 1).log(), shares.sqrt().flatten(1)], 1
        )

    def forward(self, features: Tensor, counts: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.body((self._transform(features, counts) - self.centre) * self.scale)
        return (hidden * self.head.weight[0]).sum(1) + self.head.bias[0], hidden


class Convolution(nn.Module):
    """Reads the codons themselves, and corrects the perceptron's log-odds."""

    def __init__(self, channels: int = 32, dilations: tuple[int, ...] = (1, 2, 4)) -> None:
        super().__init__()
        tokens = torch.arange((SHIFTED + 1) * CODON_KINDS)
        codons, places = tokens % CODON_KINDS, tokens // CODON_KINDS
        residues = torch.tensor(genetic_code().amino_acids).long().unique(return_inverse=True)[1]
        parts = [nn.functional.one_hot(part) for part in (codons, residues[codons], places)]
        self.register_buffer("parts", torch.cat(parts, 1).float() * (places > 0)[:, None])
        self.embedding = nn.Parameter(0.3 * torch.randn(self.parts.shape[1], channels))
        self.context = nn.Linear(HIDDEN, channels)
        self.layers = nn.ModuleList(
            nn.Conv1d(channels, channels, 3, padding=dilation, dilation=dilation)
            for dilation in dilations
        )
        self.body = nn.Sequential(nn.Linear(2 * channels + HIDDEN, HIDDEN), nn.ReLU())
        self.head = nn.Linear(HIDDEN, 1)

    def forward(self, window: Tensor, hidden: Tensor, prior: Tensor) -> Tensor:
        signal = nn.functional.embedding(window, self.parts @ self.embedding)
        signal = (signal + self.context(hidden)[:, None]).transpose(1, 2)
        for layer in self.layers:
            signal = signal + layer(signal).relu()
        pooled = torch.cat([signal.sum(2) / 64, signal.amax(2), hidden], 1)
        return prior + (self.body(pooled) * self.head.weight[0]).sum(1) + self.head.bias[0]
