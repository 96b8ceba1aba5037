import pickle
import sqlite3
from functools import partial

import numpy as np
import pytest

from surething.core.errors import InputError
from surething.core.journal import digest
from surething.core.tasks import gather_tasks, run_tasks, running
from surething.core.threads import generator
from surething.models.bound import bind
from surething.models.constraints import Constraints
from surething.models.contract import model
from surething.models.registry import find_model
from tests.faces import DESIGN, ROLES


class Log:
    """Notes the tasks that ran, and interrupts one of them."""

    fingerprint = "log"

    def __init__(self, stop=None):
        self.stop, self.ran = stop, []


def noted(log, seed, number):
    if number == log.stop:
        raise KeyboardInterrupt
    log.ran.append(number)
    return generator(seed, number).random(3)


@pytest.mark.parametrize("threads", ["1", "2"])
def test_results_arrive_in_order_over_many_waves(threads, monkeypatch):
    monkeypatch.setenv("SURETHING_THREADS", threads)
    results = gather_tasks("", partial(noted, Log(), 1), 200)
    np.testing.assert_array_equal(results, [generator(1, number).random(3) for number in range(200)])


def test_only_one_wave_is_held(monkeypatch):
    monkeypatch.setenv("SURETHING_THREADS", "2")
    log, ahead = Log(), []
    run_tasks("", partial(noted, log, 1), 500, lambda result: ahead.append(len(log.ran) - len(ahead)))
    assert max(ahead) <= 64


def test_an_interrupted_study_resumes_without_repeating_a_task(tmp_path):
    first, second = Log(stop=100), Log()
    with pytest.raises(KeyboardInterrupt), running(resume=tmp_path / "study"):
        gather_tasks("", partial(noted, first, 1), 150)
    with running(resume=tmp_path / "study"):
        results = gather_tasks("", partial(noted, second, 1), 150)
    assert len(first.ran) >= 99
    assert sorted(first.ran + second.ran) == list(range(150))
    np.testing.assert_array_equal(results, gather_tasks("", partial(noted, Log(), 1), 150))


def test_another_study_takes_nothing_from_the_journal(tmp_path):
    with running(resume=tmp_path / "study"):
        one, other = (gather_tasks("", partial(noted, Log(), seed), 3) for seed in (1, 2))
    assert not np.any(np.equal(one, other))


def test_foreign_files_are_refused_untouched(tmp_path):
    (tmp_path / "data.csv").write_text("a,b\n" * 100)
    database = sqlite3.connect(tmp_path / "other.db")
    database.executescript("CREATE TABLE mine (x)")
    database.close()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in (*before, tmp_path / "missing" / "study", tmp_path):
        with pytest.raises(InputError, match="--resume: cannot use"), running(resume=path):
            pass
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_a_study_is_named_by_what_its_model_does():
    def named(chosen, **constraints):
        return digest(partial(noted, bind(chosen, DESIGN, ROLES, Constraints(**constraints))))

    def edited(power):
        @model({"q": (0, 1)})
        def mine(q, condition, design):
            first, *rest = design.answers(condition)
            return {first: q**power} | dict.fromkeys(rest, (1 - q**power) / len(rest))

        return mine

    quantum = find_model("quantum4")
    assert named(edited(2)) == named(edited(2)) != named(edited(3))
    assert named(quantum) == named(quantum) != named(quantum, priors={"gamma": "normal(0, 1)"})
    assert named(quantum, fix={"gamma": 1}) != named(quantum, fix={"gamma": 2})


def test_a_shipped_model_leaves_its_cache_behind():
    cloudpickle = pytest.importorskip("cloudpickle")
    bound = bind(find_model("quantum4-hidden"), DESIGN, ROLES)
    points = generator(0).random((len(bound.parameters), 5))
    expected = bound.on_search(points)
    bound.cache["cloud"] = np.zeros(10**6)
    payload = cloudpickle.dumps(bound)
    assert len(payload) < 50_000
    np.testing.assert_array_equal(pickle.loads(payload).on_search(points), expected)
    assert "cloud" in bound.cache
