"""A real browser, and real servers for it to visit."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=60_000)


@contextmanager
def jupyter_page(arguments, cwd, path="lab", env=None):
    """Start `python -m ARGUMENTS`, which serves Jupyter, and open one of its pages."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--no-browser", "--port", str(port), "--allow-root", "--IdentityProvider.token=test"]
    server = psutil.Popen(
        [sys.executable, "-m", *arguments, *options], cwd=cwd, env=env, stdin=subprocess.DEVNULL
    )
    try:
        _wait_for(port, server)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            page = browser.new_page(viewport={"width": 1440, "height": 860})
            page.set_default_timeout(60_000)
            server_url = f"http://127.0.0.1:{port}"
            page.route(lambda url: not url.startswith(server_url), lambda route: route.abort())
            page.request.get(f"{server_url}/lab?token=test")  # Signs in.
            page.goto(f"{server_url}/{path}")
            yield page
    finally:
        for process in (*server.children(recursive=True), server):
            process.kill()
        server.wait()


def _wait_for(port, server):
    for _ in range(600):
        assert server.poll() is None, "the server stopped"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("the server did not start")
