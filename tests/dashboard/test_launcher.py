import os
import signal
import socket
import subprocess
import sys

import pytest

from fitness.dashboard import launcher


def refused(*options):
    command = [sys.executable, "-m", "fitness", "app", "--no-browser", "--lang", "en", *map(str, options)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, timeout=60)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    return done.stderr


def test_a_port_in_use_is_refused_if_asked_for_and_passed_over_if_not(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refused("--port", port, "--data", tmp_path)
        monkeypatch.setattr(launcher, "_USUAL_PORTS", [port])
        assert launcher.free_port(None) != port


def test_a_data_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    assert "--data FOLDER" in refused("--port", 0, "--data", tmp_path / "file" / "data")


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_it_serves_from_a_chinese_path_without_utf_8_and_stops_on_ctrl_c(serve, tab, tmp_path, samples):
    plain = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    server = serve(tmp_path / "体测 数据", env=plain)
    visitor = tab(server).upload({"高一 1班.xlsx": (samples / "class.xlsx").read_bytes()})
    assert "学生0001" in visitor.text()
    assert "体测 数据" in visitor.go("settings").text()
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(20) == 0
    assert "已退出" in server.log()
    assert "Traceback" not in server.log()
    assert (tmp_path / "体测 数据" / "workspace.sqlite").exists()
