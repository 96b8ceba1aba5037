import math

import pytest

from surething import Results


def study(group="narrow", good="good", person="007", model="quantum4"):
    """Results with every table of the main job, written out so that they need no fitting."""
    at = {"group": {"face": group}}
    steps = [step / 10 for step in range(-50, 51)]
    fit = {"model": model, "log_likelihood": -20.5, "g2": 1.25, "df": 1, "aic": 45.0, "bic": 48.0, **at}
    fit |= {"parameters": {f"p_{good}": 0.25, "gamma": 1.0}, "boundary": [], "identified": True, "saturating": False}
    cell = {"condition": "category then action", "count": 30, "trials": 100, "low": 0.2, "high": 0.4, **at}
    course = {"response": "attack", "times": [0, 1, 2], "probabilities": [0.5, 0.7, 0.6], "fitted_time": 1.57, **at}
    part = {"question": "Is there interference?", "answer": "yes", "text": f"It shows after {good}."}
    scores = {"rank": 3, "log_likelihood": -20.5, "g2": 1.25, "df": 1, "aic": 45.0, "bic": 48.0, "p": 0.0004, **at}
    tables = {
        "verdicts": [{"interference": True, "model": model, "headline": "Interference.", "parts": [part], **at}],
        "fits": [fit | {"participant": person}, fit | {"participant": "7", "boundary": ["gamma"]}],
        "pooled_fits": [fit | {"participant": None, "intervals": {"gamma": [0.5, 1.5]}}],
        "models": [
            {"model": "markov2", "quantum": False, "log_evidence": -30.0, "log_evidence_error": 0.05, **scores},
            {"model": model, "quantum": True, "log_evidence": -25.0, "log_evidence_error": 0.05, **scores},
        ],
        "cells": [
            cell | {"responses": responses, "observed": 0.3, "predicted": {model: 0.31, "markov2": 0.25}}
            for responses in ({"category": good, "action": "attack"}, {"category": "bad", "action": "attack"})
        ],
        "profiles": [
            {"model": model, "parameter": "gamma", "values": steps, **at}
            | {"log_likelihood": [40 * math.cos(step) for step in steps]}
        ],
        "time_courses": [
            {"model": name, "quantum": name == model, "condition": f"after {good}", **course}
            for name in (model, "markov4")
        ],
        "left_out": [{"kind": "model", "name": "bae", "reason": "It needs reward rates", **at}],
    }
    described = {"description": "Four states", "citation": "Someone (2009).", "fixed": {"t": 1.5}}
    about = {
        "verb": "analyze",
        "title": f"Faces: {group}",
        "seed": 2009,
        "versions": {"surething": "0.1.0", "numpy": "2.0"},
        "roles": {"belief": "category", "action": "action", "pairs": {good: "withdraw"}, "pairing": "data"},
        "replicates": 200,
        "models": {model: described | {"priors": {"gamma": "uniform(-5, 5)"}}},
    }
    return Results(tables, about)


@pytest.fixture
def make_results():
    return study


@pytest.fixture(scope="session")
def results():
    return study()


@pytest.fixture(scope="session")
def awkward():
    """Labels that a page, a spreadsheet, a terminal or a plot would obey, given the chance."""
    return study(group="<script>x</script>", good="$x$ [red]", person="=1+1", model="_$\\no$\x1b[2J")
