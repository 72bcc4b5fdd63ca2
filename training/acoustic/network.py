"""The acoustic network, and how it learns. Only training needs PyTorch: Sayso runs the exported file."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

from speech.asr.acoustic_model import CONTEXT, STRIDE, UNKNOWN
from speech.asr.sphinx_files import Integers
from speech.features.filterbank import BANDS, LineNormaliser
from training.acoustic.augmentation import Example

EMBEDDING = 64
WIDTH = 256
ROW = 100  # frames scored in each row of a batch

_REACHES = (1, 1, 2, 2, 3)  # how far each layer looks both ways; with the convolutions, CONTEXT in all
_BATCH = 16

Rows = tuple[Tensor, Tensor]  # a network's input, and (rows, ROW) states


class TimeLayer(nn.Module):
    def __init__(self, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.mix = nn.Linear(3 * WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, hidden: Tensor) -> Tensor:
        reach, normal = self.reach, self.norm(hidden)
        around = torch.cat([normal[:, : -2 * reach], normal[:, reach:-reach], normal[:, 2 * reach :]], dim=2)
        change = self.mix(around).relu()
        if self.training:  # the same units all through a row, or neighbouring frames would fill the gaps
            change = change * ((torch.rand(len(change), 1, WIDTH) > 0.15) / 0.85).to(change.dtype)
        return hidden[:, reach:-reach] + change


class Network(nn.Module):
    """Two convolutions over time and frequency, then layers over time alone."""

    def __init__(self, phones: Integers) -> None:
        """`phones` gives each state's base phone."""
        super().__init__()
        self.convolutions = nn.Sequential(
            nn.Conv2d(1, 32, (5, 5), stride=(STRIDE, 2), padding=(0, 2)),
            nn.ReLU(),
            nn.Conv2d(32, 48, (3, 3), stride=(1, 2), padding=(0, 1)),
            nn.ReLU(),
        )
        self.layers = nn.Sequential(
            nn.Linear(48 * BANDS // 4, WIDTH),
            *(TimeLayer(reach) for reach in _REACHES),
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, EMBEDDING),
        )
        # The states of a phone share part of their weights, so that a rare one starts from its relatives.
        self.phones = torch.as_tensor(phones)
        self.of_phone = nn.Parameter(torch.randn(int(phones.max()) + 1, EMBEDDING) * 0.05)
        self.of_state = nn.Parameter(torch.randn(len(phones), EMBEDDING) * 0.02)
        self.biases = nn.Parameter(torch.zeros(len(phones)))

    @property
    def weights(self) -> Tensor:
        return self.of_phone[self.phones] + self.of_state

    def forward(self, frames: Tensor) -> Tensor:
        """(rows, STRIDE * (n + 2 * CONTEXT) - 1, BANDS) to (rows, n, EMBEDDING)."""
        image = (frames[:, None] + 2) / 3
        return self.layers(self.convolutions(image).permute(0, 2, 3, 1).flatten(2))


def seeded() -> np.random.Generator:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    return np.random.default_rng(0)


def train(network: Any, next_epoch: Callable[[], Rows], epochs: int, rate: float = 2.5e-3) -> None:
    """`network` gives embeddings, and has the `weights` and `biases` that turn them into states' scores."""
    network.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.1, fused=True)
    for done in (progress := trange(epochs, desc="Training")):
        frames, states = next_epoch()
        losses = []
        for row in range(0, len(frames) - _BATCH + 1, _BATCH):
            elapsed = (done + row / len(frames)) / epochs
            optimiser.param_groups[0]["lr"] = rate * min(elapsed * 30 + 0.01, 1, (1 - elapsed) * 1.4)
            with torch.autocast("cpu", torch.bfloat16):
                embeddings = network(frames[row : row + _BATCH])
                logits = nn.functional.linear(embeddings.flatten(0, 1), network.weights, network.biases)
            loss = nn.functional.cross_entropy(
                logits.float(), states[row : row + _BATCH].flatten(), ignore_index=UNKNOWN
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
        progress.set_postfix(loss=np.mean(losses))
    network.eval()


def rows(turns: Iterable[Example], rng: np.random.Generator) -> Rows:
    frames, states = zip(*((LineNormaliser()(turn.frames), turn.states) for turn in turns), strict=True)
    stream = Example(np.concatenate(frames), np.concatenate(states))
    span = STRIDE * (ROW + 2 * CONTEXT) - 1
    starts = rng.permutation(np.arange(0, len(stream.states) - span, STRIDE * ROW))[:, None]
    inputs = stream.frames[starts + np.arange(span)]
    targets = stream.states[starts + STRIDE * (CONTEXT + np.arange(ROW))]
    return _masked(torch.from_numpy(inputs), rng), torch.from_numpy(targets.astype(np.int64))


def _masked(frames: Tensor, rng: np.random.Generator) -> Tensor:
    """Blank a few bands and moments, so that the network leans on no single cue."""
    for row in frames:
        for _ in range(2):
            band = rng.integers(-2, BANDS)
            row[:, max(band, 0) : max(band + rng.integers(0, 5), 0)] = -1.5
        for _ in range(3):
            moment = rng.integers(len(row))
            row[moment : moment + rng.integers(0, 8)] = -1.5
    return frames
