"""The model contract and the built-in model families."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any


class _Listed(ModuleType):
    """`surething.models()` is the verb that lists the models, although this package has taken its name."""

    def __call__(self) -> Any:
        return import_module("surething.verbs.catalogue").catalogue()


sys.modules[__name__].__class__ = _Listed
