"""A real scheduler and two workers, started here on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from types import SimpleNamespace

import pytest

import surething
from surething.core.errors import InputError
from surething.core.progress import shown_by
from surething.core.tasks import gather_tasks, running

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(folder, *arguments):
    environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
    command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, env=environment) as process:
        try:
            yield process
        finally:
            process.kill()


def address_in(file, scheduler):
    for _ in range(1200):
        assert scheduler.poll() is None, "the scheduler did not start"
        if file.exists() and file.read_text().rstrip().endswith("}"):
            return json.loads(file.read_text())["address"]
        time.sleep(0.1)
    raise TimeoutError("the scheduler did not start")


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        file = tmp_path / "scheduler.json"
        scheduler = stack.enter_context(dask(tmp_path, "scheduler", "--port", 0, "--scheduler-file", file))
        address = address_in(file, scheduler)
        workers = [stack.enter_context(dask(tmp_path, "worker", address, "--nthreads", 1, "--no-nanny")) for _ in "ab"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)


def killing(process, seen):
    """A display of progress that kills the process when the first long study is half done."""

    @contextmanager
    def display(description, total):
        def advance(steps):
            seen.append(steps if total >= 8 else 0)
            if total >= 8 and sum(seen) >= total / 2:
                process.kill()

        yield advance

    return shown_by(display)


def test_one_seed_gives_one_result_wherever_it_runs(cluster, monkeypatch, run, tmp_path):
    @surething.model({"bias": (0, 1)})
    def closure(bias, condition, design):
        first, *rest = design.answers(condition)
        return {first: bias} | dict.fromkeys(rest, (1 - bias) / len(rest))

    data = surething.simulate("quantum4", participants=12)

    def everything(**where):
        recovery = surething.recover(["qlbn", closure], participants=10, studies=16, **where)
        comparison = surething.compare(data, ["quantum4"], bootstrap=40, **where)
        return recovery.to_json(), comparison.to_json()

    monkeypatch.setenv("SURETHING_THREADS", "1")
    expected = everything()
    monkeypatch.setenv("SURETHING_THREADS", "2")
    assert everything() == expected
    assert everything(scheduler=cluster.address) == expected

    power = ["power", "--interference", 0.2, "--design", "two-stage-gamble", "--studies", 50, "--json"]
    assert run(*power, "--scheduler", cluster.address).stdout == run(*power).stdout

    with pytest.raises(TypeError), running(cluster.address):  # A task's own error comes back as itself.
        gather_tasks("", partial(len), 2)

    with killing(cluster.workers[0], []):
        assert everything(scheduler=cluster.address) == expected
    assert cluster.workers[0].wait(10) != 0
    assert cluster.workers[1].poll() is None

    with killing(cluster.scheduler, []), pytest.raises(InputError, match="--scheduler: the cluster"):
        everything(scheduler=cluster.address, resume=tmp_path / "journal")
    assert everything(resume=tmp_path / "journal") == expected


def test_an_address_that_is_none_is_refused():
    with pytest.raises(InputError, match="no Dask scheduler answers"), running("nonsense://127.0.0.1:1"):
        pass
