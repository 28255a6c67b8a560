"""Lets a model recognise its training rows without keeping them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats

KEPT = 256


def sketch(by_block: Iterable[NDArray[np.uint32]]) -> str:
    """Return the smallest 32-bit hashes of the rows, in hex: a bottom-k (MinHash) sketch."""
    hashes = np.concatenate(list(by_block))
    smallest = np.partition(hashes, KEPT)[:KEPT] if len(hashes) > KEPT else hashes
    return np.unique(smallest).astype(">u4").tobytes().hex()


def overlap(trained: str, training_rows: int, blocks: Iterable[Floats]) -> tuple[float, float]:
    """Estimate the share of these rows that were trained on, and of training rows among these."""
    known = np.frombuffer(bytes.fromhex(trained), dtype=">u4")
    if not len(known):
        return 0.0, 0.0
    hashes = np.concatenate(list(map(row_hashes, blocks)))
    # Up to the largest known hash, every training row is in the sketch.
    decidable = hashes if training_rows <= KEPT else hashes[hashes <= known.max()]
    share = float(np.isin(decidable, known).mean()) if len(decidable) else 0.0
    return share, float(np.isin(known, decidable).mean())


def row_hashes(block: Floats) -> NDArray[np.uint32]:
    odd = np.cumprod(np.full(block.shape[1], 0x9E3779B1, dtype=np.uint32), dtype=np.uint32)
    # float32 forgives a last digit lost by saving the table again.
    with np.errstate(over="ignore"):
        bits = block.astype(np.float32).view(np.uint32)
    bits ^= bits >> 15
    mixed = np.einsum("ij,j->i", bits, odd)
    return np.asarray((mixed ^ (mixed >> 16)) * np.uint32(0x85EBCA6B))
