import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright

#: Seconds that any one wait may take. Only a failing test ever uses them up.
PATIENCE = 180
_NAMES = ("chromium", "chromium-browser", "google-chrome")
_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    # Otherwise cells that are scrolled out of sight are missing from the page.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}


@pytest.fixture(scope="module")
def browser():
    """Chromium, able to reach this machine only."""
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    expect.set_options(timeout=PATIENCE * 1000)
    offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=offline)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1200, "height": 1000}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context.new_page()


@pytest.fixture
def jupyterlab(page, tmp_path):
    """Start JupyterLab in a folder, with none of the user's settings, and open it in the tab."""
    home = tmp_path / "jupyter"
    for plugin, settings in _SETTINGS.items():
        path = home / "config/lab/user-settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    places = {f"JUPYTER_{name.upper()}_DIR": home / name for name in ("config", "data", "runtime")}
    token = secrets.token_hex()

    def start(folder):
        server = subprocess.Popen(
            [
                *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
                *("--ip=127.0.0.1", "--port=0", "--LabApp.extension_manager=readonly"),
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            ],
            cwd=folder,
            env=os.environ | places | {"IPYTHONDIR": home / "ipython", "JUPYTER_TOKEN": token},
        )
        running.callback(server.wait)
        running.callback(server.terminate)
        # The server writes this file, and then its launch page, once it has a port.
        details = home / "runtime" / f"jpserver-{server.pid}.json"
        deadline = time.monotonic() + PATIENCE
        while not details.with_name(f"{details.stem}-open.html").exists():
            assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.1)
        page.goto(urljoin(json.loads(details.read_bytes())["url"], f"lab?token={token}"))

    with ExitStack() as running:
        yield start
