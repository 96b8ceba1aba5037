"""Do these choices break classical probability, and does a quantum-like model explain them better?

Names load on first use, so that `import surething` and the command's help are instant.
"""

from importlib import import_module
from typing import Any

from surething.version import __version__

_HOMES = {
    "Markov": "processes.markov",
    "OpenSystem": "processes.open_system",
    "Parameter": "models.parameters",
    "Quantum": "processes.quantum",
    "batched": "processes.symbols",
    "generalise": "verbs.generalise",
    "model": "models.contract",
    "walk_model": "models.walks",
    "analyze": "verbs.analyze",
    "fit": "verbs.fit",
    "compare": "verbs.compare",
    "predict": "verbs.predict",
    "bind": "verbs.predict",
    "simulate": "verbs.simulate",
    "recover": "verbs.recover",
    "power": "verbs.power",
    "InputError": "core.errors",
    "datasets": "verbs.datasets",
    "init": "verbs.init",
    "read": "verbs.read",
    "standard_table": "verbs.read",
    "check_laws": "verbs.check_laws",
    "atlas": "verbs.atlas",
    "reproduce": "verbs.reproduce",
    "Results": "report.results",
    "infer": "verbs.infer",
    "learn": "verbs.learn",
    "Network": "networks.network",
    "make_network": "networks.making",
    "draw_network": "report.network_drawing",
    "latent_argument": "verbs.latent_argument",
    "rules": "verbs.rules",
    "network_model": "models.network",
    "fitted_network": "models.network_parameters",
    "read_network": "networks.formats",
    "write_network": "networks.formats",
}

__all__ = ["__version__", "models", *_HOMES]


def __getattr__(name: str) -> Any:
    if name == "models":
        return import_module("surething.models")
    if name not in _HOMES:
        raise AttributeError(f"module 'surething' has no attribute {name!r}")
    return getattr(import_module(f"surething.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
