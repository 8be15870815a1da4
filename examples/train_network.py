#!/usr/bin/env python3
"""Trains a small network on solved positions, and examines it before and after. Usage: train_network.py [POSITIONS]"""

import sys

import fourline
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
CHANNELS, EPOCHS, BATCH, RATE = 96, 12, 64, 0.004
random = np.random.default_rng(1)


def patches(boards: NDArray[np.int8]) -> Floats:
    """For each column, the 7x7 cells around the place where a disc would land, from the mover's side."""
    mover = 1 + np.count_nonzero(boards, axis=(1, 2)).reshape(-1, 1, 1) % 2
    empty = boards == 0
    playable = empty & np.pad(~empty[:, 1:], ((0, 0), (0, 1), (0, 0)), constant_values=True)
    planes = np.stack([boards == mover, boards == 3 - mover, empty, playable], axis=-1)
    padded = np.pad(planes, ((0, 0), (4, 3), (3, 3), (0, 0)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, (7, 7), axis=(1, 2))
    rows = empty.sum(axis=1)
    around = windows[np.arange(len(boards))[:, None], rows, np.arange(7)]
    return np.array(around, np.float32).reshape(len(boards), 7, -1)


class Network:
    """One hidden layer, which every column shares. It gives a weight for each column, and a value for the position."""

    def __init__(self) -> None:
        shapes = [(4 * 49, CHANNELS), (CHANNELS, 2)]
        self.layers = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
        self.momentum = [np.zeros_like(layer) for layer in self.layers]
        self.scale = [np.ones_like(layer) * 1e-4 for layer in self.layers]

    def forward(self, inputs: Floats) -> tuple[Floats, Floats, Floats]:
        hidden = np.maximum(inputs @ self.layers[0], 0)
        outputs = hidden @ self.layers[1]
        weights = np.exp(outputs[..., 0] - outputs[..., 0].max(axis=1, keepdims=True))
        return hidden, weights / weights.sum(axis=1, keepdims=True), np.tanh(outputs[..., 1].mean(axis=1))

    def __call__(self, positions: list[fourline.Position]) -> tuple[Floats, Floats]:
        return self.forward(patches(np.stack([position.to_array() for position in positions])))[1:]

    def learn(self, inputs: Floats, policy: Floats, results: NDArray[np.int8], rate: float) -> None:
        """One step of Adam, on the policy's cross-entropy and the value's squared error."""
        hidden, weights, values = self.forward(inputs)
        value_errors = np.broadcast_to(((values - results) * (1 - values**2) / 7)[:, None], weights.shape)
        errors = np.stack([weights - policy, value_errors], axis=-1).reshape(-1, 2) / len(inputs)
        hidden = hidden.reshape(-1, CHANNELS)
        gradients = [inputs.reshape(len(hidden), -1).T @ (errors @ self.layers[1].T * (hidden > 0)), hidden.T @ errors]
        for layer, momentum, scale, gradient in zip(self.layers, self.momentum, self.scale, gradients):
            momentum += 0.1 * (gradient - momentum)
            scale += 0.001 * (gradient**2 - scale)
            layer -= rate * (momentum / (np.sqrt(scale) + 1e-8) + 0.05 * layer)


def main() -> None:
    network = Network()
    print(fourline.exam(network, batch=512, name="Untrained", games=False).summary.splitlines()[0], end="\n\n")

    train = fourline.dataset(int(sys.argv[1]) if sys.argv[1:] else 50_000, seed=1, progress=True)["train"]
    # The mirror image of a position has the same labels, from right to left.
    boards = np.concatenate([train.boards, train.boards[:, :, ::-1]])
    policy = np.concatenate([train.policy, train.policy[:, ::-1]])
    results = np.tile(train.results, 2)
    for epoch in range(EPOCHS):
        for rows in np.array_split(random.permutation(len(boards)), 1 + len(boards) // BATCH):
            network.learn(patches(boards[rows]), policy[rows], results[rows], RATE * (1 - epoch / EPOCHS))

    print(fourline.exam(network, batch=512, name="Trained"))


if __name__ == "__main__":
    main()
