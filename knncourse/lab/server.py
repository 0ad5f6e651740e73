"""The Jupyter server extension. Every server loads it, so it imports the course only when asked."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web

from knncourse.errors import CourseError

START_VARIABLE = "KNNCOURSE_START"
"""How `knncourse start` tells the page which workspace to open."""

_ONE_AT_A_TIME = ThreadPoolExecutor(1)


class _Handler(APIHandler):
    auth_resource = "contents"

    def locate(self) -> Any:
        """The workspace that holds the request's path, as a `Site`, or None."""
        top = Path(self.contents_manager.root_dir)
        path = PurePosixPath(self.get_query_argument("path", strip=False))
        if not Path(os.path.normpath(top / path)).is_relative_to(top):
            raise web.HTTPError(404, "That path is outside the server's folder.")
        for folder in (path, *path.parents):
            if (top / folder / "knnlib").is_dir():
                from knncourse.lab.site import Site

                return Site.at(top, folder)
        return None

    async def answer(self, work: Callable[[Any], Any], pool: Any = None) -> None:
        try:
            reply = await asyncio.get_running_loop().run_in_executor(
                pool, lambda: work(self.locate())
            )
        except (CourseError, OSError) as error:
            self.set_status(400)
            reply = {"message": str(error)}
        await self.finish(reply)


class _WorkspaceHandler(_Handler):
    @web.authenticated
    @authorized
    async def get(self) -> None:
        await self.answer(lambda site: {"root": site and site.path_of(site.workspace.root)})


class _ViewHandler(_Handler):
    @web.authenticated
    @authorized
    async def get(self) -> None:
        from knncourse.lab.panel import view

        looking_at = self.get_query_argument("open", ""), self.get_query_argument("chosen", "")
        await self.answer(lambda site: view(_required(site), *looking_at))


class _ActionHandler(_Handler):
    @web.authenticated
    @authorized
    @authorized(action="execute", resource="kernels")  # A check runs the workspace's code.
    async def post(self) -> None:
        from knncourse.lab.actions import perform

        request = self.get_json_body()
        await self.answer(lambda site: perform(_required(site), request), _ONE_AT_A_TIME)


def _required(site: Any) -> Any:
    if not site:
        raise CourseError("This folder is no longer a workspace. Has it been moved?")
    return site


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    handlers = {"workspace": _WorkspaceHandler, "view": _ViewHandler, "action": _ActionHandler}
    base = url_path_join(server.base_url, "knncourse")
    server.web_app.add_handlers(
        ".*$", [(f"{base}/{name}", each) for name, each in handlers.items()]
    )
    if start := os.environ.pop(START_VARIABLE, None):
        server.web_app.settings.setdefault("page_config_data", {})["knncourseStart"] = start
