"""Do these choices break classical probability, and does a quantum-like model explain them better?

The names in `__init__.pyi` load on first use, so that `import surething` and the command's help are instant.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
