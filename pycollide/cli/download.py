"""Fetch pinned packages with the ordinary clients, check their hashes and cache them."""

import http.client
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
import zlib
from pathlib import Path

from pycollide.cli.archives import Files, read_cached, sha256, unpack, write_cached
from pycollide.cli.errors import CommandError
from pycollide.cli.pins import MARKERS, PYTHON_VERSION, WHEEL_PLATFORM, WHEELS, Package, wheel_name

# The CDN that Pyodide and PyScript publish on. Under this path it has the same bytes as their npm packages.
CDN = "https://cdn.jsdelivr.net/npm"
ATTEMPTS = 3

_CERTIFICATE = re.compile(r"CERTIFICATE_VERIFY_FAILED")
_NETWORK = re.compile(r"Retrying|CERTIFICATE_VERIFY_FAILED|ConnectionError|timed out")
_PINNED = [f"{package.name}=={package.version}" for package in WHEELS]
_NO_WHEEL = (
    "A page can use a package only if it and all that it needs have a pure-Python wheel, or one for "
    f"{WHEEL_PLATFORM}, and accept the site's versions ({', '.join(_PINNED)}). "
    "If it is pure Python but has no wheel, copy its folder into the app."
)
# pip's --platform chooses wheels, but it has no option for the markers that choose their dependencies.
_PIP_FOR_THE_PAGE = (
    "import runpy; from pip._vendor.packaging import markers; "
    f"markers.default_environment = lambda: {MARKERS!r}; runpy.run_module('pip', run_name='__main__')"
)


class _Damaged(Exception):
    """A download arrived cut short or altered, so another attempt may work."""


class _Unreachable(Exception):
    """A download did not start."""


def fetch(package: Package) -> Files:
    """The package's pinned files: from the cache, or downloaded into it."""
    key = f"downloads/{package.name.replace('/', '-')}-{package.version}"
    files = read_cached(key)
    if files is None or _mismatch(package, files):
        files = _download(package)
        write_cached(key, files)
    return files


def wheel_files(package: Package) -> Files:
    [data] = fetch(package).values()
    return unpack(data)


def fetch_requirements(requirements: list[str]) -> Files:
    """The browser's wheels for these pip requirements and all that they need, except the pinned ones."""
    asked = repr((WHEEL_PLATFORM, MARKERS, _PINNED, sorted(requirements)))
    key = f"downloads/requirements-{sha256(asked.encode())[:16]}"
    if (wheels := read_cached(key)) is not None:
        return wheels
    listed = ", ".join(requirements)
    print(f"Fetching {listed} (first run only)", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pinned.txt").write_text("\n".join(_PINNED))
        try:
            found = _from_pip(["--constraint=pinned.txt", *requirements], Path(folder))
        except _Unreachable as error:
            advice = _advice(str(error)) if _NETWORK.search(str(error)) else _NO_WHEEL
            raise CommandError(f"Cannot bundle {listed}, from pyscript.toml:\n{error}\n\n{advice}") from None
    ours = {package.name for package in WHEELS}
    wheels = {name: data for name, data in found.items() if wheel_name(name.split("-")[0]) not in ours}
    write_cached(key, wheels)
    return wheels


def _mismatch(package: Package, files: Files) -> str | None:
    """The first pinned file that is missing or different."""
    return next((name for name, pin in package.files.items() if sha256(files.get(name, b"")) != pin), None)


def _download(package: Package) -> Files:
    title = f"{package.name} {package.version}"
    print(f"Fetching {title} (first run only)", file=sys.stderr)
    for _ in range(ATTEMPTS):
        try:
            with tempfile.TemporaryDirectory() as folder:
                if package.registry == "pip":
                    files = _from_pip(["--no-deps", f"{package.name}=={package.version}"], Path(folder))
                else:
                    files = _from_npm_or_cdn(package, Path(folder))
            if name := _mismatch(package, files):
                raise _Damaged(f"{name} does not have its pinned hash")
            return files
        except _Damaged as error:
            problem = str(error)
            print(f"The download of {title} was damaged: {problem}", file=sys.stderr)
        except _Unreachable as error:
            raise CommandError(f"Cannot download {title}:\n{error}\n\n{_advice(str(error))}") from None
    raise CommandError(
        f"{title} arrived damaged {ATTEMPTS} times ({problem}) and was not used. "
        "Check whether a proxy or mirror alters downloads, and run the command again."
    )


def _advice(failure: str) -> str:
    if not _CERTIFICATE.search(failure):
        return (
            "The first run needs a network, to fetch the browser runtime. Check your connection or proxy "
            "and run the command again; later runs work offline."
        )
    remedy = "install your system's certificates (the package ca-certificates)"
    if sys.platform == "darwin":
        version = "{}.{}".format(*sys.version_info)
        remedy = (
            f'if it came from python.org, run "/Applications/Python {version}/Install Certificates.command"'
        )
    elif sys.platform == "win32":
        remedy = "let Windows update its root certificates"
    return (
        "The server answered, but its certificate is not trusted. Python may have no certificates: "
        f"{remedy}. Behind a proxy with a certificate of its own, set SSL_CERT_FILE and PIP_CERT to that."
    )


def _run(command: list[str], folder: Path) -> None:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise _Unreachable(f"{command[0]} cannot be run: {error.strerror}") from None
    if done.returncode:
        lines = [line for line in (done.stderr or done.stdout).splitlines() if line.strip()]
        conflicts = [line for line in done.stdout.splitlines() if " depends on " in line]  # as pip explains
        raise _Unreachable(
            "\n".join(lines[-6:] + conflicts[:3]) or f"{command[0]} ended with code {done.returncode}"
        )


def _from_npm_or_cdn(package: Package, folder: Path) -> Files:
    """npm comes first, as it knows the user's mirror and proxy. Either source must match the same hashes."""
    if not (npm := shutil.which("npm")):
        return _from_cdn(package)
    try:
        return _from_npm(npm, package, folder)
    except _Unreachable as npm_error:
        print(f"npm could not fetch {package.name}, so trying the CDN", file=sys.stderr)
        try:
            return _from_cdn(package)
        except _Unreachable as error:
            raise _Unreachable(f"{npm_error}\n{error}") from None


def _from_npm(npm: str, package: Package, folder: Path) -> Files:
    _run([npm, "pack", "--fetch-retries=0", f"{package.name}@{package.version}"], folder)
    files = {}
    try:
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            for member in archive:
                name = member.name.removeprefix("package/")
                if name in package.files and (content := archive.extractfile(member)):
                    files[name] = content.read()
    except (StopIteration, tarfile.TarError, EOFError, zlib.error, OSError):
        raise _Unreachable("npm left no readable archive") from None
    return files


def _from_cdn(package: Package) -> Files:
    base = (os.environ.get("PYCOLLIDE_CDN") or CDN).rstrip("/")
    files = {}
    for name in package.files:
        url = f"{base}/{package.name}@{package.version}/{name}"
        try:
            response = urllib.request.urlopen(url, timeout=60)
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise _Unreachable(f"{url}: {error}") from None
        try:
            with response:
                files[name] = response.read()
        except (OSError, http.client.HTTPException):
            raise _Damaged(f"{name} was cut short") from None
    return files


def _from_pip(arguments: list[str], folder: Path) -> Files:
    python = sys.executable
    if not importlib.util.find_spec("pip"):  # as in environments made by uv or pipx
        _run([python, "-m", "venv", "with-pip"], folder)
        python = str(folder / "with-pip" / ("Scripts" if os.name == "nt" else "bin") / "python")
    options = ["--only-binary=:all:", "--no-cache-dir", "--retries=1", "--disable-pip-version-check"]
    target = [f"--platform={WHEEL_PLATFORM}", f"--python-version={PYTHON_VERSION}"]
    _run([python, "-c", _PIP_FOR_THE_PAGE, "download", *options, *target, *arguments], folder)
    return {path.name: path.read_bytes() for path in folder.glob("*.whl")}
