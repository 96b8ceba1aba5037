"""pyAgrum on one thread, in a process of its own so that a query that takes too long can be given up."""

import multiprocessing
import os
import time
from functools import cache

import psutil
import pyagrum as gum

from surething import read_network

ENGINES = ("LazyPropagation", "VariableElimination")


@cache
def agrum_network(path):
    """The network with the same normalised tables, in full precision. pyAgrum's reader rounds, and refuses `child`."""
    gum.setNumberOfThreads(1)
    network, peer = read_network(path), gum.BayesNet()
    for name, node in network.nodes.items():
        peer.add(gum.LabelizedVariable(name, "", list(node.states)))
        for parent in reversed(node.parents):
            peer.addArc(parent, name)
        peer.cpt(name).fillWith(node.table.ravel().tolist())
    return peer


def best_time(work, budget=0.05):
    """The least CPU time of a few runs, and the last result. Slow work runs once."""
    times = []
    while sum(times) < budget and len(times) < 7:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def query(path, engine, target, given):
    """A new engine, the evidence and one posterior, or with no target all of them."""
    peer = agrum_network(path)
    names = [target] if target else list(peer.names())

    def work():
        inference = getattr(gum, engine)(peer)
        inference.setEvidence(given)
        if target:
            inference.addTarget(target)
        inference.makeInference()
        return [inference.posterior(name) for name in names]

    seconds, found = best_time(work)
    return seconds, {name: table.tolist() for name, table in zip(names, found, strict=True)}


def table(path, engine, target, cases):
    """The time for one of these cases, with one engine for all, from as many as fit in a quarter of a second."""
    inference = getattr(gum, engine)(agrum_network(path))
    inference.addTarget(target)
    start, found = time.process_time(), []
    for given in cases:
        inference.setEvidence(given)
        inference.makeInference()
        found.append(inference.posterior(target).tolist())
        if time.process_time() - start > 0.25 and len(found) >= 5:
            break
    return (time.process_time() - start) / len(found), found


def prepare(path):
    agrum_network(path)
    return os.getpid()


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


class Peer:
    """Runs a function with each engine, and gives the faster one's time and result."""

    def __init__(self, patience):
        self.patience, self.pool = patience, None

    def fastest(self, function, path, *arguments):
        """An engine is given up after `patience` CPU seconds. If both are, that is a lower bound, with no result."""
        best, patience = (self.patience, None), self.patience
        for engine in ENGINES:
            self.pool = self.pool or multiprocessing.get_context("spawn").Pool(1)
            worker = psutil.Process(self.pool.apply(prepare, [path]))
            start, job = cpu_seconds(worker), self.pool.apply_async(function, [path, engine, *arguments])
            while not job.ready() and cpu_seconds(worker) < start + patience:
                job.wait(0.02)
            if not job.ready():
                self.close()
            elif job.successful():
                best = job.get() if best[1] is None or job.get()[0] < best[0] else best
                patience = min(patience, 0.3 + 2 * (cpu_seconds(worker) - start))
        return best

    def close(self):
        if self.pool:
            self.pool.terminate()
        self.pool = None
