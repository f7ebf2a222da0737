"""Servers on loopback that stand in for the outside world, and the real `pycollide serve` as a process."""

import contextlib
import functools
import re
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[2]


class _QuietServer(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # a page that closes drops its requests
            super().handle_error(request, client_address)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def running(handler, tls=None):
    """Serve with a request handler class, and yield the URL."""
    with _QuietServer(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()


def plain_file_server(
    folder,
    wasm_type="application/octet-stream",
    *,
    js_type="text/javascript",
    mjs_type="text/javascript",
    headers=(),
    asked=None,
):
    """A server that by default sends no special header, and knows no type for WebAssembly.

    It adds the path and the status of each request to the list `asked`.
    """

    class Handler(QuietHandler):
        extensions_map = {".wasm": wasm_type, ".js": js_type, ".mjs": mjs_type}  # noqa: RUF012

        def send_response(self, code, message=None):
            if asked is not None:
                asked.append((self.path, int(code)))
            super().send_response(code, message)
            for name, value in dict(headers).items():
                self.send_header(name, value)

    return running(functools.partial(Handler, directory=folder))


@contextlib.contextmanager
def serving(*command, cwd):
    """Run a `pycollide serve` command, and yield the URL that it prints."""
    with subprocess.Popen([*command, "--port", "0", "--no-open"], cwd=cwd, stdout=subprocess.PIPE) as process:
        try:
            line = process.stdout.readline().decode()
            found = re.search(r"http://\S+", line)
            assert found, f"the server printed {line!r}"
            yield found.group()
        finally:
            process.terminate()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
