"""Which platform a module is made for, and whether its header and its wheel's tag agree."""

import platform
import struct
import sysconfig

import pytest
from packaging import tags

from kernel_build.errors import BuildError
from kernel_build.modules import SHIPPED, build
from kernel_build.targets import PYODIDE, WHEEL_TARGETS, this_interpreter
from pycollide.cli.pins import WHEEL_PLATFORM
from tests.support.kernels import tiny_kernel

CPU_TYPES = {0x01000007: "x86_64", 0x0100000C: "arm64"}
LC_CODE_SIGNATURE, LC_VERSION_MIN_MACOSX, LC_BUILD_VERSION = 0x1D, 0x24, 0x32


def mach_o(data):
    """The processor, the oldest macOS as (major, minor), and whether it is signed."""
    magic, cpu, _, _, count = struct.unpack_from("<5I", data)
    assert magic == 0xFEEDFACF
    commands, place = {}, 32
    for _ in range(count):
        kind, size, *fields = struct.unpack_from("<4I", data, place)
        commands[kind], place = fields, place + size
    oldest = (
        commands[LC_BUILD_VERSION][1] if LC_BUILD_VERSION in commands else commands[LC_VERSION_MIN_MACOSX][0]
    )
    return CPU_TYPES[cpu], (oldest >> 16, oldest >> 8 & 255), LC_CODE_SIGNATURE in commands


def test_each_macos_tag_is_the_one_that_pip_has_for_the_modules_header(tmp_path):
    names = ("macos-x86_64", "macos-aarch64")
    for name, module in zip(names, build(names, tiny_kernel(tmp_path)), strict=True):
        processor, oldest, is_signed = mach_o(module.read_bytes())
        assert oldest <= (11, 0)
        assert is_signed or processor == "x86_64"  # Apple's processors run nothing unsigned
        assert WHEEL_TARGETS[name].tag == next(tags.mac_platforms(oldest, processor))
        assert WHEEL_TARGETS[name].tag in tags.mac_platforms((15, 6), processor)


def test_pip_takes_the_tags_for_this_machine_and_for_pyodide():
    assert this_interpreter().tag in tags.platform_tags()
    assert PYODIDE.tag == WHEEL_PLATFORM


@pytest.mark.parametrize(
    ("interpreter", "machine", "tag"),
    [
        ("win-amd64", "ARM64", "win_amd64"),
        ("win32", "AMD64", "win32"),
        ("win-arm64", "ARM64", "win_arm64"),
        ("macosx-10.9-universal2", "arm64", "macosx_11_0_arm64"),
        ("macosx-15.6-x86_64", "x86_64", "macosx_10_13_x86_64"),
    ],
)
def test_the_target_is_the_interpreters(monkeypatch, interpreter, machine, tag):
    monkeypatch.setattr(sysconfig, "get_platform", lambda: interpreter)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    assert this_interpreter().tag == tag


def test_a_free_threaded_python_is_told_so(monkeypatch, tmp_path):
    monkeypatch.setitem(sysconfig.get_config_vars(), "Py_GIL_DISABLED", 1)
    with pytest.raises(BuildError, match="free-threaded Python"):
        build(SHIPPED, tiny_kernel(tmp_path))
