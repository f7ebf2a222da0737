"""A web server for one site, on loopback only."""

import errno
import json
import mimetypes
import os
import socket
import socketserver
import sys
import threading
import time
import zlib
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from pycollide._errors import printable
from pycollide.cli.errors import CommandError
from pycollide.cli.publishing.selection import how_to_publish
from pycollide.cli.runtime.assembly import MANIFEST
from pycollide.cli.site import BuiltSite, Site
from pycollide.formats.levels.folder import folded

# Browsers refuse these under a wrong type, and Windows takes types from a registry that is often wrong.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}
_CHANGES = "runtime/changes/"
_POLL_SECONDS = 0.15


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share a port

    def __init__(self, site: Site | BuiltSite, port: int, reloads: bool) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.site, self.reloads = site, reloads
        self.refusals: dict[str, str] = {}  # for each left-out file that the page asked for, how to add it
        self.closed = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_address[1]}/"

    def close(self) -> None:
        self.closed.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request: socket.socket | tuple[bytes, socket.socket], client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a reload drops requests midway
            super().handle_error(request, client_address)


def start(site: Site | BuiltSite, port: int = 0, *, reloads: bool = False) -> Server:
    """Serve in the background until `close`. Port 0 takes any free port.

    With `reloads`, a page reloads itself when a file changes, and shows warnings.
    """
    try:
        server = Server(site, port, reloads)
    except OSError as error:
        cause = "is in use by another program" if error.errno == errno.EADDRINUSE else f"is closed ({error})"
        raise CommandError(
            f"Port {port} {cause}. Choose another with --port N, or any with --port 0."
        ) from None
    threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
    return server


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_GET(self) -> None:
        # A page elsewhere can point its own host name at 127.0.0.1, but cannot hide that name.
        if self.headers.get("Host", "").rsplit(":", 1)[0].lower() not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, "Use the address that pycollide printed")
            return
        path = unquote(self.path.partition("?")[0]).removeprefix("/") or "index.html"
        site = self.server.site
        if (
            isinstance(site, Site)
            and self.server.reloads
            and self.command == "GET"
            and path.startswith(_CHANGES)
        ):
            self._send_events(site, path.removeprefix(_CHANGES))
            return
        if self.headers.get("Sec-Fetch-Dest") == "document":
            self.server.refusals = {}
        try:
            content = self._manifest(site) if isinstance(site, Site) and path == MANIFEST else site.read(path)
        except (OSError, CommandError):
            content = None
        if content is None:
            advice = self._how_to_add(site, path) if isinstance(site, Site) else None
            self.send_error(HTTPStatus.NOT_FOUND, explain=advice)
            return

        tag = f'"{len(content):x}-{zlib.crc32(content):x}"'
        unchanged = self.headers.get("If-None-Match") == tag
        kind = _TYPES.get(PurePosixPath(path).suffix.lower()) or mimetypes.guess_type(path)[0]
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
        self.send_header("Content-Type", kind or "application/octet-stream")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-cache")
        self.send_header("ETag", tag)
        if path.startswith("opened/"):  # somebody else's SVG must not run script if it is visited directly
            self.send_header("Content-Security-Policy", "sandbox; default-src 'none'")
        self.end_headers()
        if self.command == "GET" and not unchanged:
            self.wfile.write(content)

    do_HEAD = do_GET

    def _how_to_add(self, site: Site, path: str) -> str | None:
        name = next((name for name in site.publication().left_out if folded(name) == folded(path)), None)
        if name and name not in self.server.refusals:
            self.server.refusals = self.server.refusals | {name: how_to_publish(name)}
            print(printable(how_to_publish(name)), file=sys.stderr)
        return name and how_to_publish(name)

    def _manifest(self, site: Site) -> bytes:
        # The state is taken first, so that an edit made while the rest is read still counts as a change.
        changes = {"changes": f"changes/{site.state()}"} if self.server.reloads else {}
        try:
            manifest = json.loads(site.read(MANIFEST) or b"") | {
                "versions": dict.fromkeys(site.sources(), "")
            }
        except (CommandError, OSError) as error:
            manifest = {"error": str(error)}
        return json.dumps(manifest | changes).encode()

    def _send_events(self, site: Site, known: str) -> None:
        """Send each warning, until the files differ from the `known` state and have come to rest."""
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Cache-Control", "no-store")
        self.send_header("Connection", "close")
        self.end_headers()
        previous, pause, sent = known, 0.0, set[str]()
        while not self.server.closed.wait(pause):
            began = time.thread_time()
            state, published = site.state(), site.publication()
            if state == previous != known:
                self.wfile.write(b"event: changed\ndata: \n\n")
                return
            for warning in (*published.faults, *published.warnings, *self.server.refusals.values()):
                if warning not in sent:
                    sent.add(warning)
                    self.wfile.write(f"event: warning\ndata: {printable(warning)}\n\n".encode())
            self.wfile.write(b":\n")  # a comment, which fails once the page has gone
            previous, pause = state, min(max(_POLL_SECONDS, 10 * (time.thread_time() - began)), 3)

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not worth a line each."""
