"""On JupyterHub the browser is on another machine, and jupyter-server-proxy brings it the page."""

import os
from importlib.util import find_spec

from knncourse.judge import Lesson


def own_server() -> str:
    """The address of the user's Jupyter server, as far as the hub knows it. Empty off a hub."""
    return os.environ.get("JUPYTERHUB_PUBLIC_URL") or os.environ.get(
        "JUPYTERHUB_SERVICE_PREFIX", ""
    )


def advice(lesson: Lesson) -> str:
    if not find_spec("jupyter_server_proxy"):
        return (
            "That address works only if the hub has jupyter-server-proxy. If not, run "
            f"`knncourse class mark {lesson.number} --split 1`, and download its page."
        )
    if own_server().startswith("/"):
        return "Open it in a new tab, after the hub's own address."
    return "Click the address to open it."
