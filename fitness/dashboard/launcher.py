"""Serving the dashboard on this computer only."""

import os
import socket
import threading
import time
import tomllib
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from streamlit.web import cli

from fitness.dashboard.hosting import DATA_VARIABLE, data_folder, stop_address_lookups
from fitness.language import Message, refusal
from fitness.workspace.store import Store

_HERE = Path(__file__).parent
_ADDRESS = "127.0.0.1"
_USUAL_PORTS = range(8501, 8521)


def serve(port: int | None, data: str | None, open_browser: bool, announce: Callable[[Message], None]) -> None:
    """Returns after Ctrl-C. A port or a folder that cannot be used is refused before anything starts."""
    port = free_port(port)
    if data:
        os.environ[DATA_VARIABLE] = str(Path(data).expanduser().resolve())
    file, url = Store(data_folder()).path, f"http://{_ADDRESS}:{port}"

    def greet() -> None:
        while not _is_listening(port):
            time.sleep(0.05)
        announce(Message("workspace.serving", url=url, file=str(file)))
        if open_browser:
            webbrowser.open(url)

    threading.Thread(target=greet, daemon=True).start()
    stop_address_lookups()
    # Not `cli.main`, which would turn a Ctrl-C during start-up into an error of its own.
    with cli.main.make_context("streamlit", ["run", str(_HERE / "script" / "entry.py"), *_flags(port)]) as context:
        cli.main.invoke(context)


def free_port(wanted: int | None) -> int:
    for port in [*_USUAL_PORTS, 0] if wanted is None else [wanted]:
        with suppress(OSError, OverflowError), socket.create_server((_ADDRESS, port)) as probe:
            return probe.getsockname()[1]
    raise refusal("workspace.port_in_use", port=wanted)


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_ADDRESS, port)) == 0


def _flags(port: int) -> list[str]:
    """An installed copy does not see the checkout's .streamlit/config.toml."""
    sections = tomllib.loads((_HERE / "streamlit.toml").read_text(encoding="utf-8"))
    sections["server"] |= {"port": port, "headless": True, "allowedHosts": [_ADDRESS, "localhost"]}
    sections["logger"] = {"hideWelcomeMessage": True, "level": "error"}
    return [
        f"--{section}.{name}={str(each).lower() if isinstance(each, bool) else each}"
        for section, settings in sections.items()
        for name, value in settings.items()
        for each in (value if isinstance(value, list) else [value])
    ]
