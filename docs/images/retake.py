"""Retakes the manual's screenshots from the sample school: python -m docs.images.retake"""

import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.browser import Server, Tab, chromium

PICTURES = {
    "files": "guide_import",
    "check": "guide_check",
    "overview": "dashboard",
    "student": "guide_student",
    "handouts": "guide_handouts",
}

with chromium() as browser, tempfile.TemporaryDirectory() as data, Server(Path(data)) as server:
    tab = Tab(browser, server).open(sample=True).choose("学年", "2026")
    for page, name in PICTURES.items():
        path = Path(__file__).with_name(f"{name}.png")
        tab.go(page).screenshot(path)
        Image.open(path).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(path, optimize=True)
