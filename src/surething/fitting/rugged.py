"""Starts for a slow model whose likelihood has finer peaks than its cloud can resolve, such as a quantum walk."""

import numpy as np

from surething.core.threads import generator
from surething.core.types import Floats
from surething.fitting.cloud import Cloud
from surething.fitting.likelihood import logs
from surething.models.bound import BoundModel

_ROUNDS = ((128, 12, 1.0), (48, 16, 0.6), (24, 20, 0.3))
"""Points followed, points tried around each, and how far away, in spacings of the cloud."""
_NANOSECONDS = 3e8
"""For each row. A model too slow for that tries fewer points."""


def starts_for(model: BoundModel, cloud: Cloud, counts: Floats, most: int) -> Floats:
    """For each row, `most` points to climb from: (rows, starts, parameters)."""
    starts = cloud.starts(counts, most)
    if cloud.rugged:
        for row, own in zip(counts, starts, strict=True):
            found = _zoom(model, cloud, row)[: (len(own) + 1) // 2]
            own[-len(found) :] = found
    return starts


def _zoom(model: BoundModel, cloud: Cloud, counts: Floats) -> Floats:
    """The cloud's best points, each moved to the best point found around it; the best first."""
    size = len(model.parameters)
    rng, spacing = generator(0, "zoom"), len(cloud.points) ** (-1 / size)
    share = min(_NANOSECONDS / model.on_search.cost / sum(kept * tried for kept, tried, _ in _ROUNDS), 1) ** 0.5
    points = cloud.points[np.argsort(-(counts @ cloud.logs))]
    for kept, tried, radius in _ROUNDS:
        points = points[: 1 + int(kept * share)]
        moves = rng.uniform(-radius, radius, (len(points), 2 + int(tried * share), size)) * spacing
        moves[:, 0] = 0
        near = np.clip(points[:, None] + moves, 1e-6, 1 - 1e-6)
        heights = (counts @ logs(model.on_search(near.reshape(-1, size).T))).reshape(len(points), -1)
        points = near[np.arange(len(points)), heights.argmax(axis=1)][np.argsort(-heights.max(axis=1))]
    return np.asarray(points)
