"""Sharing work between cores, and seeding it so that the result does not depend on how it was shared."""

import os
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from surething.core.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_serial: ContextVar[bool] = ContextVar("serial", default=False)
_blas = cache(ThreadpoolController)
_one_map_at_a_time = threading.Lock()


def thread_count() -> int:
    """The cores that this process may use, or the setting `SURETHING_THREADS`."""
    if setting := os.environ.get("SURETHING_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"SURETHING_THREADS is {setting!r}. Set it to a whole number, 1 or more.")
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def serial() -> Iterator[None]:
    """Start no threads inside this block: something outside it already fills the cores."""
    token = _serial.set(True)
    try:
        yield
    finally:
        _serial.reset(token)


def thread_map(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Apply a function to the items on all cores, keeping their order. A map inside a map runs serially."""
    work = list(items)
    if len(work) < 2 or _serial.get() or thread_count() == 1:
        return [function(item) for item in work]
    with _one_map_at_a_time, serial(), _blas().limit(limits=1, user_api="blas"):
        pool = ThreadPoolExecutor(thread_count())
        try:
            futures = [pool.submit(copy_context().run, function, item) for item in work]
            return [future.result() for future in futures]
        finally:
            pool.shutdown(cancel_futures=True)


def blocks(total: int, size: int) -> list[slice]:
    """Cut `total` items into slices of `size`. Never derive `size` from the number of cores: results would vary."""
    size = max(size, 1)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def generator(seed: int, *task: object) -> np.random.Generator:
    """The random stream that belongs to one named task, such as `generator(seed, "bootstrap", block)`."""
    if seed < 0:
        raise InputError(f"The seed is {seed}. Give a whole number, 0 or more.")
    return np.random.default_rng([seed, *(zlib.crc32(str(part).encode()) for part in task)])
