"""A real browser, and real servers for it to visit."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=60_000)


@contextmanager
def jupyter_page(arguments, cwd, path="lab", env=None):
    """Start `python -m ARGUMENTS`, which serves Jupyter, and open one of its pages."""
    with jupyter_server(arguments, cwd, env) as url, chromium() as browser:
        page = signed_in(browser, url).new_page()
        page.goto(f"{url}/{path}")
        yield page


@contextmanager
def jupyter_server(arguments, cwd, env=None, prefix=""):
    """Gives the server's address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--no-browser", "--port", str(port), "--allow-root", "--IdentityProvider.token=test"]
    command = [sys.executable, "-m", *arguments, *options, f"--ServerApp.base_url={prefix}/"]
    server = psutil.Popen(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL)
    try:
        _wait_for(port, server)
        yield f"http://127.0.0.1:{port}{prefix}"
    finally:
        for process in (*server.children(recursive=True), server):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        # Nothing but this machine can be reached. Routing requests would turn off the cache.
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[rules, "--disable-gpu"])


def signed_in(browser, url):
    """A browser profile, with a laptop's screen."""
    profile = browser.new_context(viewport={"width": 1366, "height": 768})
    profile.set_default_timeout(60_000)
    profile.request.get(f"{url}/lab?token=test", timeout=120_000)
    return profile


def _wait_for(port, server):
    for _ in range(1200):
        assert server.poll() is None, "the server stopped"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("the server did not start")
