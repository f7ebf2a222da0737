"""In a site this file is numpy/linalg/_umath_linalg/__init__.py, which hides the extension of that name.

Importing NumPy imports that megabyte of LAPACK, and few games call it. This loads it on first use.
"""

import os
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec


def __getattr__(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    loader = ExtensionFileLoader(__name__, os.path.dirname(__file__) + EXTENSION_SUFFIXES[0])
    module = loader.create_module(ModuleSpec(__name__, loader, origin=loader.path))
    loader.exec_module(module)
    globals().update({key: value for key, value in vars(module).items() if not key.startswith("__")})
    return getattr(module, name)
