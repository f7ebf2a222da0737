"""Every hot loop, once, in typed Python that is compiled. docs/kernel.md says how to change and debug it."""

from typing import TYPE_CHECKING

from pycollide._kernel.loader import chosen_build, load_module

BUILD = chosen_build()

if TYPE_CHECKING or BUILD == "source":
    from pycollide._kernel.interface import *  # noqa: F403
else:
    globals().update({name: value for name, value in vars(load_module(BUILD)).items() if name[0] != "_"})
