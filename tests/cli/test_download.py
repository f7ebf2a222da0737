"""Fetching the runtime, with the real clients, against stand-ins for the registries and the CDN."""

import hashlib
import io
import json
import os
import shutil
import ssl
import subprocess
import sys
import tarfile
import tomllib

import platformdirs.windows
import pytest
import trustme

from pycollide.cli import download, pins
from pycollide.cli.archives import cache_folder
from pycollide.cli.download import fetch
from pycollide.cli.errors import CommandError
from pycollide.cli.runtime.bytecode import bytecode
from tests.support.servers import ROOT, QuietHandler, running, write_files
from tests.support.wheels import offer_only, write_wheel

CONTENT = b"console.log('pinned');" * 100
SMALL = pins.Package("npm", "small", "1.0.0", {"dist/a.js": hashlib.sha256(CONTENT).hexdigest()})
SMALL_PATH = "/small@1.0.0/dist/a.js"


class StandIn:
    """Serves `files`. Each entry of `faults` spoils one reply."""

    def __init__(self):
        self.files, self.faults, self.asked = {SMALL_PATH: CONTENT}, [], []


@pytest.fixture(scope="module")
def real_files():
    return {package.name: fetch(package) for package in (pins.PYODIDE, pins.PYSCRIPT, pins.MATTER)}


@pytest.fixture
def host(tmp_path, monkeypatch):
    stand_in = StandIn()

    class Handler(QuietHandler):
        def do_GET(self):
            stand_in.asked.append(self.path)
            fault = stand_in.faults.pop(0) if stand_in.faults else None
            content = stand_in.files.get(self.path)
            if fault == "down":
                return
            if content is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({"cut": content[:50], "altered": content[::-1], None: content}[fault])

    with running(Handler) as stand_in.url:
        monkeypatch.setenv("PYCOLLIDE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("PYCOLLIDE_CDN", stand_in.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield stand_in


@pytest.fixture
def cdn(host, tmp_path, monkeypatch):
    """A machine with neither npm nor Node."""
    monkeypatch.setenv("PATH", str(tmp_path))
    return host


def test_without_npm_the_pinned_files_come_from_the_cdn_once(real_files, cdn):
    for package in (pins.PYODIDE, pins.PYSCRIPT, pins.MATTER):
        for name, content in real_files[package.name].items():
            cdn.files[f"/{package.name}@{package.version}/{name}"] = content
        assert fetch(package) == fetch(package) == real_files[package.name]
    assert sorted(cdn.asked) == sorted(cdn.files.keys() - {SMALL_PATH})


@pytest.mark.parametrize("faults", [["cut"], ["altered"], ["altered", "cut"]])
def test_a_damaged_download_is_done_again(cdn, faults):
    cdn.faults = list(faults)
    assert fetch(SMALL) == {"dist/a.js": CONTENT}
    assert len(cdn.asked) == len(faults) + 1


def test_a_download_that_is_always_altered_is_never_used(cdn):
    cdn.faults = ["altered"] * 10
    with pytest.raises(CommandError, match=r"dist/a\.js does not have its pinned hash"):
        fetch(SMALL)
    assert not cache_folder().exists()


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data.replace(b"pin", b"pun"), lambda _: b""]
)
def test_a_damaged_cache_is_fetched_again(cdn, damage):
    fetch(SMALL)
    [entry] = cache_folder().glob("downloads/*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert fetch(SMALL) == {"dist/a.js": CONTENT}
    assert len(cdn.asked) == 2


def test_no_network_on_the_first_run_says_what_to_do(cdn, tmp_path):
    cdn.faults = ["down"] * 10
    command = [sys.executable, "-m", "pycollide", "build", "-o", tmp_path / "site"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert "The first run needs a network" in done.stderr
    assert not (tmp_path / "site").exists()


def test_a_cache_that_cannot_be_written_says_what_to_do(cdn):
    cache_folder().write_text("a file, not a folder")
    with pytest.raises(CommandError, match="Set PYCOLLIDE_CACHE"):
        fetch(SMALL)


def test_npm_is_used_where_it_is_installed(host, tmp_path, monkeypatch):
    tarball = io.BytesIO()
    manifest = {"name": "small", "version": "1.0.0", "dist": {"tarball": f"{host.url}small.tar"}}
    with tarfile.open(fileobj=tarball, mode="w:gz") as archive:
        for name, content in (("package.json", json.dumps(manifest).encode()), ("dist/a.js", CONTENT)):
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    host.files["/small"] = json.dumps({"name": "small", "versions": {"1.0.0": manifest}}).encode()
    host.files["/small.tar"] = tarball.getvalue()
    monkeypatch.delenv("NPM_CONFIG_REGISTRY", raising=False)
    for name, value in {"registry": host.url, "cache": tmp_path / "npm", "update_notifier": "false"}.items():
        monkeypatch.setenv(f"npm_config_{name}", str(value))

    assert fetch(SMALL) == {"dist/a.js": CONTENT}
    assert host.asked[-1] == ("/small.tar" if shutil.which("npm") else SMALL_PATH)


def test_a_wheel_comes_through_pip_and_must_match_its_hash(host, tmp_path, monkeypatch):
    wheel = write_wheel(tmp_path, "tiny", {}, tag=f"cp314-cp314-{pins.WHEEL_PLATFORM}")
    offer_only(tmp_path, monkeypatch)
    monkeypatch.setattr(download, "ATTEMPTS", 1)

    with pytest.raises(CommandError, match="pinned hash"):
        fetch(pins.wheel(wheel.name, "0" * 64))
    pinned = pins.wheel(wheel.name, hashlib.sha256(wheel.read_bytes()).hexdigest())
    assert fetch(pinned) == {wheel.name: wheel.read_bytes()}


def test_without_node_nothing_is_compiled_and_nothing_fails(cdn):
    assert bytecode("playground", {"game.py": b"print(1)"}) == {}


BROKEN_NPMS = {
    "fails": "#!/bin/sh\necho 'No version is set for command npm' >&2\nexit 126\n",
    "does nothing": "#!/bin/sh\n",
    "has lost its interpreter": "#!/nowhere/node\n",
    "is no program": "\0",
}


@pytest.mark.parametrize("kind", BROKEN_NPMS)
def test_a_broken_npm_falls_back_to_the_cdn(cdn, tmp_path, kind):
    (write_files(tmp_path, {"npm": BROKEN_NPMS[kind]}) / "npm").chmod(0o755)
    assert fetch(SMALL) == {"dist/a.js": CONTENT}


def test_if_npm_and_the_cdn_both_fail_both_causes_are_given(cdn, tmp_path):
    (write_files(tmp_path, {"npm": BROKEN_NPMS["fails"]}) / "npm").chmod(0o755)
    cdn.files.clear()
    with pytest.raises(CommandError, match=r"(?s)No version is set.*404"):
        fetch(SMALL)


@pytest.fixture
def untrusted(tmp_path, monkeypatch):
    """The address of a server whose certificate nobody has signed, as all look to a Python that has none."""
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    with running(QuietHandler, context) as url:
        for name, value in {"PYCOLLIDE_CACHE": tmp_path, "PATH": tmp_path, "no_proxy": "127.0.0.1"}.items():
            monkeypatch.setenv(name, str(value))
        yield url


@pytest.mark.parametrize(
    ("platform", "remedy"),
    [("darwin", r"Python 3\.\d+/Install Certificates\.command"), ("linux", "ca-certificates")],
)
def test_missing_certificates_are_not_blamed_on_the_connection(untrusted, monkeypatch, platform, remedy):
    monkeypatch.setenv("PYCOLLIDE_CDN", untrusted)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(CommandError, match=remedy) as caught:
        fetch(SMALL)
    assert "Check your connection" not in str(caught.value)


def test_nor_are_they_when_pip_meets_them(untrusted, monkeypatch):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", untrusted)
    with pytest.raises(CommandError, match="its certificate is not trusted"):
        fetch(pins.wheel("tiny-1.0-py3-none-any.whl", "0" * 64))


@pytest.mark.parametrize(
    ("platform", "variable", "place"),
    [("linux", "", "home/.cache"), ("linux", "xdg", "xdg"), ("darwin", "xdg", "home/Library/Caches")],
)
def test_the_cache_is_where_it_always_was(tmp_path, monkeypatch, platform, variable, place):
    monkeypatch.delenv("PYCOLLIDE_CACHE", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", variable and str(tmp_path / variable))
    monkeypatch.setattr(sys, "platform", platform)
    assert cache_folder() == tmp_path / place / "pycollide"


def test_the_cache_is_where_it_always_was_on_windows(tmp_path, monkeypatch):
    monkeypatch.delenv("PYCOLLIDE_CACHE", raising=False)
    monkeypatch.setattr(platformdirs.windows, "get_win_folder", {"CSIDL_LOCAL_APPDATA": str(tmp_path)}.get)
    monkeypatch.setattr(platformdirs, "PlatformDirs", platformdirs.windows.Windows)
    assert cache_folder() == tmp_path / "pycollide"


def test_the_desktop_and_the_page_have_the_same_pypng():
    """The library uses its insides."""
    [page] = (package.version for package in pins.LIBRARIES if package.name == "pypng")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert f"pypng=={page}" in project["dependencies"]
