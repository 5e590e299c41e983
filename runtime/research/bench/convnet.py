"""The peer: a convolutional network of Donkeycar's default design, with its training settings."""

from copy import deepcopy
from math import inf

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

CONVOLUTIONS = ((3, 24, 5, 2), (24, 32, 5, 2), (32, 64, 5, 2), (64, 64, 3, 1), (64, 64, 3, 1))
DROPOUT, BATCH, EPOCHS, HELD_OUT, MIN_GAIN = 0.2, 128, 100, 0.2, 0.0005
PATIENCE = 10  # twice Donkeycar's, and counted only once it does better than a constant

Floats = NDArray[np.float32]


class QuickDropout(nn.Module):
    """`nn.Dropout` from random bytes. Its own draws take a third of a CPU's training time."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        cut = round(256 * DROPOUT)
        words = torch.empty(-(-x.numel() // 8), dtype=torch.int64).random_(-(2**63), None)
        draws = words.view(torch.uint8).as_strided(x.shape, x.stride())
        return x * draws.ge_(cut).to(x.dtype).mul_(256 / (256 - cut))


class ConvNet(nn.Module):
    """Pictures to steering and throttle. Any cues join at the first dense layer."""

    def __init__(self, picture: tuple[int, ...], cues: int) -> None:
        super().__init__()
        self.eyes = nn.Sequential(
            *(_then_dropout(nn.Conv2d(*it)) for it in CONVOLUTIONS), nn.Flatten()
        )
        width = self.eyes(torch.zeros(1, 3, *picture[:2])).shape[1] + cues
        self.head = nn.Sequential(
            _then_dropout(nn.Linear(width, 100)),
            _then_dropout(nn.Linear(100, 50)),
            nn.Linear(50, 2),
        )
        for layer in self.modules():  # as Keras starts them
            if isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is not None:
                nn.init.xavier_uniform_(layer.weight)
                nn.init.zeros_(layer.bias)

    def forward(self, pictures: Tensor, cues: Tensor) -> Tensor:
        drives: Tensor = self.head(
            torch.cat([self.eyes(pictures.permute(0, 3, 1, 2) / 255), cues], 1)
        )
        return drives.float()

    @torch.no_grad()
    def predict(self, pictures: NDArray[np.uint8], cues: Floats) -> Floats:
        self.eval()
        batches = zip(*(torch.from_numpy(it).split(BATCH) for it in (pictures, cues)), strict=True)
        return torch.cat([self(*batch) for batch in batches]).numpy()


def trained(
    pictures: NDArray[np.uint8], cues: Floats, drives: Floats, epochs: int = EPOCHS, seed: int = 0
) -> ConvNet:
    """Adam on the squared error, kept as it was at its best on a random fifth."""
    torch.manual_seed(seed)
    net, random = ConvNet(pictures.shape[1:], cues.shape[1]), np.random.default_rng(seed)
    held, used = np.split(random.permutation(len(drives)), [round(HELD_OUT * len(drives))])
    adam = torch.optim.Adam(net.parameters(), eps=1e-7)
    best, best_loss, stale = net, inf, 0
    for _ in range(epochs):
        net.train()
        for rows in np.split(random.permutation(used), range(BATCH, len(used), BATCH)):
            seen, told, taught = (torch.from_numpy(it[rows]) for it in (pictures, cues, drives))
            adam.zero_grad()
            (net(seen, told) - taught).square().mean(0).sum().backward()
            adam.step()
        loss = ((net.predict(pictures[held], cues[held]) - drives[held]) ** 2).mean(0).sum()
        begun = loss < 0.9 * drives[held].var(0).sum()
        stale = 0 if loss < best_loss - MIN_GAIN else stale + begun
        if loss < best_loss:
            best, best_loss = deepcopy(net), loss
        if stale == PATIENCE:
            break
    return best


def _then_dropout(layer: nn.Module) -> nn.Module:
    return nn.Sequential(layer, nn.ReLU(inplace=True), QuickDropout())
