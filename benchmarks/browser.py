"""Driving the dashboard as a teacher does, for the benchmark and the tests."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Locator, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState

from fitness.language import LANGUAGES, text

_PATIENCE_SECONDS = 300  # a district's template takes minutes
_HEADER_HEIGHT, _ROW_HEIGHT = 35, 30
_RERUN_TAG = BackMsg(rerun_script=ClientState()).SerializeToString()[0]
# A page looks idle between asking for a run and the server's answer, however long a busy machine makes that.
_WATCH = f"""addEventListener('click', () => window.clicked = Date.now() / 1000, true);
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {{
    if (message[0] === {_RERUN_TAG}) {{
        window.asked = window.unanswered = true;
        this.addEventListener('message', () => window.unanswered = false, {{once: true}});
    }}
    send.call(this, message);
}};"""
# A table is drawn on a canvas, and its text follows a moment later.
_TABLES_WRITTEN = """async () => {
    const tables = () => [...document.querySelectorAll('[data-testid="stDataFrame"]')].filter(e => e.checkVisibility());
    if (tables().length) await new Promise(resolve => setTimeout(resolve, 300));
    for (let tries = 0; tries < 600 && tables().some(each => !each.querySelector('td')); tries++)
        await new Promise(resolve => setTimeout(resolve, 50));
}"""
# Resolves, with the time at which the page came to rest, once nothing has been running or loading for a moment.
_SETTLED = """quiet => new Promise(resolve => {
    let since = null;
    const look = () => {
        const idle = !window.unanswered && document.querySelector('[data-test-script-state="notRunning"]')
            && document.querySelector('[data-testid="stMain"] :is(h1, [data-testid="stAlert"])')
            && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')
            && !document.querySelector('[data-testid="stFileChipIconSpinner"]')
            && ![...document.querySelectorAll('[data-testid="stVegaLiteChart"], [data-testid="stDataFrame"]')]
                .some(each => each.checkVisibility() && !each.querySelector('canvas, svg.marks'));
        since = idle ? since ?? Date.now() : null;
        since && Date.now() - since >= quiet ? resolve(since / 1000) : setTimeout(look, 10);
    };
    look();
    setTimeout(() => resolve(null), 300000);
})"""


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's own. It can reach no other host, and a Tab notes any attempt to."""
    sealed = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=sealed) as it,
    ):
        yield it


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """`fitness app` in a process of its own. `command` replaces it; "{port}" in it stands for the port."""

    def __init__(self, data: Path, command: Sequence[str] = (), **process: Any) -> None:
        self.data, self.port = data, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed on leaving
        command = command or ["fitness", "app", "--no-browser", "--port", "{port}", "--data", str(data)]
        words = [each.replace("{port}", str(self.port)) for each in command]
        self.process = subprocess.Popen([sys.executable, "-m", *words], stdout=self._log, stderr=self._log, **process)

    def __enter__(self) -> Self:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.05)
        self.kill()
        raise RuntimeError(self.log())

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._log.close()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")


class Tab:
    """One visitor at 1366 × 768. Each action returns when the page has come to rest; `page` is Playwright's."""

    def __init__(self, browser: Browser, server: Server) -> None:
        self.server, self.lang, self.rested = server, "zh", 0.0
        self.page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
        self.page.set_default_timeout(_PATIENCE_SECONDS * 1000)
        self.page.add_init_script(_WATCH)
        self.outside: list[str] = []
        self.page.on("request", lambda request: self._note(request.url))
        self.page.on("websocket", lambda connection: self._note(connection.url))

    def _note(self, url: str) -> None:
        if urlsplit(url).hostname not in ("127.0.0.1", None):
            self.outside.append(url)

    def settle(self) -> Self:
        self.rested = self.page.evaluate(_SETTLED, 350)
        if self.rested is None:
            raise TimeoutError(f"{self.page.url} did not come to rest\n{self.server.log()}")
        return self

    def last_click(self) -> float:
        """When it reached the page: Playwright's search for the button is no part of a teacher's wait."""
        return self.page.evaluate("window.clicked ?? 0")

    def open(self, page: str = "", sample: bool = False, lang: str = "zh") -> Self:
        self.lang = lang
        self.page.goto(f"{self.server.url}/{page}?lang={lang}{'&sample=1' * sample}")
        return self.settle()

    def reload(self) -> Self:
        self.page.reload()
        return self.settle()

    def go(self, page: str) -> Self:
        """To one of shell.PAGES, by the navigation bar."""
        link = self.page.get_by_role("link", name=text(f"dashboard.page_{page}", self.lang), exact=True)
        if not link.first.is_visible():
            self.page.get_by_test_id("stTopNavSection").last.click()
        link.locator("visible=true").first.click()
        return self.settle()

    def upload(self, *files: Path | Mapping[str, bytes], into: Locator | None = None) -> Self:
        """Paths, or {name: content}, into the page's first uploader."""
        named = [{each.name: each.read_bytes()} if isinstance(each, Path) else each for each in files]
        payload: Any = [
            {"name": name, "mimeType": "application/octet-stream", "buffer": content}
            for each in named
            for name, content in each.items()
        ]
        self.page.evaluate("window.asked = false")
        (into or self.page).locator("input[type=file]").first.set_input_files(payload)
        self.page.wait_for_function("window.asked")
        return self.settle()

    def click(self, button: str) -> Self:
        self.page.get_by_role("button", name=button).locator("visible=true").first.click()
        return self.settle()

    def press(self, words: str) -> Self:
        """A tab, switch, radio button or fold, by its words."""
        self.page.get_by_text(words, exact=True).locator("visible=true").first.click()
        return self.settle()

    def choose(self, box: str, option: str) -> Self:
        """In a select box or a filter, by its label."""
        self.page.get_by_role("combobox", name=box).locator("visible=true").first.click()
        self.page.keyboard.type(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.evaluate("document.activeElement.blur()")  # closes a filter's list
        return self.settle()

    def pick_row(self, row: int) -> Self:
        """Clicks a row, counted from 0, of the page's last table."""
        canvas = self.page.get_by_test_id("stDataFrame").last
        canvas.click(position={"x": 40, "y": _HEADER_HEIGHT + (row + 0.5) * _ROW_HEIGHT}, delay=50)
        return self.settle()

    def fill(self, box: str, typed: str) -> Self:
        field = self.page.get_by_label(box, exact=True).locator("visible=true").first
        field.fill(typed)
        field.press("Enter")
        return self.settle()

    def download(self, button: str) -> bytes:
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=button).locator("visible=true").first.click()
        return Path(started.value.path()).read_bytes()

    def text(self) -> str:
        """What the page says, with the rows of its tables that are in view."""
        self.page.evaluate(_TABLES_WRITTEN)
        cells = self.page.locator("[data-testid=stDataFrame] :is(th, td)").all_text_contents()
        return "\n".join([self.page.locator("body").inner_text(), *cells])

    def screenshot(self, path: Path | str, height: int = 768) -> None:
        """A greater height shows a long page whole."""
        self.page.set_viewport_size({"width": 1366, "height": height})
        self.settle().page.screenshot(path=path)
        self.page.set_viewport_size({"width": 1366, "height": 768})

    def faults(self) -> list[str]:
        """Requests to other hosts, and any exception or apology on the page, with the server's log."""
        shown = self.page.locator("body").inner_text()
        broken = self.page.get_by_test_id("stException").count() or any(
            text("dashboard.fault", lang) in shown for lang in LANGUAGES
        )
        return [*self.outside, *([self.server.log()] if broken else [])]
