"""Serving the dashboard on this computer only."""

import tomllib
from pathlib import Path

_HERE = Path(__file__).parent


def serve(port: int, open_browser: bool) -> None:
    from streamlit.web import cli

    flags = [*_settings(), f"--server.port={port}", f"--server.headless={str(not open_browser).lower()}"]
    cli.main(["run", str(_HERE / "script" / "entry.py"), *flags], standalone_mode=False)


def _settings() -> list[str]:
    """As flags, because an installed copy does not see the checkout's .streamlit/config.toml."""
    sections = tomllib.loads((_HERE / "streamlit.toml").read_text(encoding="utf-8"))
    return [
        f"--{section}.{name}={str(each).lower() if isinstance(each, bool) else each}"
        for section, settings in sections.items()
        for name, value in settings.items()
        for each in (value if isinstance(value, list) else [value])
    ]
