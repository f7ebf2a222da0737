"""Starting a page: progress, what failed, and Python errors with their file and line."""

import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from pycollide.cli import server
from pycollide.cli.main import main
from pycollide.cli.site import app_site
from tests.support.browser import boot, expect_errors, run_python, wait_for_start
from tests.support.servers import ROOT, plain_file_server, serving, write_files


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("loader"), {"app/main.py": ""})
    assert main(["build", str(folder / "app"), "-o", str(folder / "site")]) == 0
    return folder / "site"


def forgive_errors(page):
    """A page that fails to load logs whatever the browser likes, but must still ask no other host."""
    page.watch.problems = [text for text in page.watch.problems if text.startswith("outside")]


def test_progress_shows_then_errors_name_file_and_line_and_a_reload_shows_the_fix(page, serve, tmp_path):
    files = {
        "main.py": "import rules\n\nanswer = rules.share(0)",
        "rules.py": "def share(n):\n    return 6 / n",
    }
    url = serve(write_files(tmp_path, files))
    held = []
    page.route("**/core.js", lambda route: held.append(route), times=1)
    with page.expect_request("**/core.js"):
        page.goto(url)
    page.wait_for_function("document.querySelector('progress').position > 0.5")
    expect(page.get_by_role("status")).to_have_text("Starting Python")
    held[0].continue_()

    expect_errors(page, "ZeroDivisionError")
    wait_for_start(page, "failed")
    shown = page.get_by_role("alert").inner_text()
    assert 'File "main.py", line 3' in shown
    assert 'File "rules.py", line 2, in share\n    return 6 / n' in shown
    assert "pycollide" not in shown

    expect_errors(page, "SyntaxError")
    run_python(page, "open('typo.py', 'w').write('x = 1\\nif x\\n')")
    run_python(page, "from pycollide.browser.start import run_main; await run_main('typo.py')")
    expect(page.get_by_role("alert")).to_contain_text('File "typo.py", line 2')

    expect_errors(page, "stack switching")
    run_python(page, "open('blocks.py', 'w').write('import asyncio; asyncio.run(asyncio.sleep(0))')")
    run_python(page, "from pycollide.browser.start import run_main; await run_main('blocks.py')")
    expect(page.get_by_role("alert")).to_contain_text("Write `await main()`")

    write_files(tmp_path, {"rules.py": "def share(n):\n    return 42"})
    assert run_python(boot(page, url), "answer") == 42
    assert page.locator("#pycollide-loader, #pycollide-error").count() == 0


@pytest.mark.parametrize(
    ("pattern", "content", "message"),
    [
        ("runtime/packs/pyodide-*", None, ".bin (HTTP 404)"),
        ("runtime/packs/pyodide-*", b"<html>Not found</html>", ".bin (it is damaged or cut short)"),
        ("runtime/packs/app-*", None, "app-"),
        ("runtime/js-*/python.js", None, "python.js"),
        ("runtime/pyscript/core.js", None, "core.js"),
        ("runtime/site.json", None, "site.json (HTTP 404)"),
        ("runtime/site.json", b"<html>Not found</html>", "site.json"),
    ],
)
def test_a_failed_load_says_what_failed(page, site, pattern, content, message):
    [path] = site.glob(pattern)
    original = path.read_bytes()
    path.unlink() if content is None else path.write_bytes(content)
    try:
        with plain_file_server(site) as url:
            boot(page, url, "failed")
            expect(page.get_by_role("alert")).to_contain_text(message)
            page.close()
    finally:
        path.write_bytes(original)
    forgive_errors(page)


def test_a_browser_that_cannot_compile_python_is_told_so(page, site):
    page.add_init_script(
        """const compile = WebAssembly.compile;
        WebAssembly.compile = (code) => compile(code.length > 1e6 ? code.subarray(0, 99) : code);"""
    )
    with plain_file_server(site) as url:
        boot(page, url, "failed")
        expect(page.get_by_role("alert")).to_contain_text("This browser cannot run Python")
        page.close()
    forgive_errors(page)


def test_a_new_pages_title_stays_text(page, tmp_path):
    name = "<b>&amp; \\1 <script>alert(1) $& é"
    assert main(["new", str(tmp_path / name)]) == 0
    with plain_file_server(tmp_path / name) as url:
        page.goto(url)
        assert page.title() == name
        page.close()
    forgive_errors(page)


def test_serve_reloads_the_page_after_each_change_even_one_that_broke_it(page, tmp_path):
    write_files(tmp_path, {"main.py": "answer = 1", "pyscript.toml": ""})
    with serving(sys.executable, "-m", "pycollide", "serve", tmp_path, cwd=ROOT) as url:
        assert run_python(boot(page, url), "answer") == 1
        write_files(tmp_path, {"pyscript.toml": "packages = ["})
        expect(page.get_by_role("alert")).to_contain_text("pyscript.toml cannot be read")
        show = """shown => {
            Object.defineProperty(document, "hidden", { value: !shown, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }"""
        with page.expect_event("requestfailed"):  # a hidden tab gives its connection back
            page.evaluate(show, False)
        write_files(tmp_path, {"art/new.png": ""})
        with page.expect_navigation():
            page.evaluate(show, True)
        expect(page.get_by_role("alert")).to_contain_text("pyscript.toml cannot be read")
        write_files(tmp_path, {"main.py": "answer = 2"})
        (tmp_path / "pyscript.toml").unlink()
        page.wait_for_function("document.documentElement.dataset.pycollide === 'ready'")
        assert run_python(page, "answer") == 2
    expect_errors(page, "ERR_CONNECTION_(REFUSED|RESET)")
    page.wait_for_event("console")
    assert run_python(page, "answer") == 2  # the server's end is no change
    with closing(server.start(app_site(tmp_path), urlsplit(url).port, reloads=True)):
        with page.expect_navigation():
            write_files(tmp_path, {"main.py": "answer = 3"})
        wait_for_start(page)
        assert run_python(page, "answer") == 3
        page.close()


def test_serve_shows_warnings_and_how_to_add_a_file_on_the_page(page, tmp_path):
    program = """
import js, warnings
warnings.warn("<b>careful")
await js.fetch("".join(reversed("txt.sdrow")))
"""
    write_files(tmp_path, {"main.py": program, "words.txt": "", "draft.tmx": "<map"})
    expect_errors(page, "404")
    with closing(server.start(app_site(tmp_path), reloads=True)) as running:
        boot(page, running.url)
        for text in ("UserWarning: <b>careful", 'publish = ["words.txt"]', "draft.tmx, line 1"):
            expect(page.get_by_role("log")).to_contain_text(text)
        page.close()


def test_the_progress_bar_stays_while_the_games_files_arrive_and_not_for_ever(page, serve, tmp_path):
    program = """
import asyncio
from pycollide.browser import Canvas, load_script
canvas = Canvas()
await load_script("slow.js")
await asyncio.Future()
"""
    held = []
    page.route("**/slow.js", lambda route: held.append(route))
    with page.expect_request("**/slow.js"):
        page.goto(serve(write_files(tmp_path, {"main.py": program, "slow.js": ""})))
    page.wait_for_timeout(6000)
    expect(page.get_by_role("progressbar")).to_be_visible()
    held[0].continue_()
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_host_with_the_wrong_type_for_scripts_is_named_as_the_cause(page, site):
    with plain_file_server(site, js_type="text/plain") as url:
        boot(page, url, "failed")
        expect(page.get_by_role("alert")).to_contain_text("sends .js files as text/plain")
        page.close()
    forgive_errors(page)


def test_a_built_site_opened_from_disk_says_what_to_do(page, site):
    boot(page, (site / "index.html").as_uri(), "failed")
    expect(page.get_by_role("alert")).to_contain_text("pycollide serve")


@pytest.mark.parametrize("folder", [ROOT, ROOT / "pycollide" / "cli" / "starter"])
def test_a_source_page_opened_from_disk_says_what_to_do(page, folder):
    page.goto((folder / "index.html").as_uri())
    expect(page.locator("body")).to_contain_text("pycollide serve")
    page.close()
    forgive_errors(page)


def test_the_watch_fails_on_console_errors_and_outside_requests(page, site):
    with plain_file_server(site) as url:
        page.goto(f"{url}licenses/NOTICE.txt")
        page.watch.problems.clear()
        page.evaluate("console.error('oh dear')")
        with pytest.raises(AssertionError, match="oh dear"):
            page.watch.check()
        # The same test server, under a name that counts as another host.
        page.evaluate("url => fetch(url).catch(() => {})", url.replace("127.0.0.1", "localhost"))
        with pytest.raises(AssertionError, match="outside request"):
            page.watch.check()
