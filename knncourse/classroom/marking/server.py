"""Serves the marking page to this machine alone, and takes in its marks."""

import hmac
import json
import os
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.marking.hub import own_server
from knncourse.classroom.marking.marks import parse_changes, pseudonym
from knncourse.classroom.marking.merge import merge
from knncourse.classroom.marking.page import marking_page
from knncourse.classroom.marking.scripts import read_scripts
from knncourse.errors import CourseError
from knncourse.judge import Lesson

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 50_000_000


class MarkingServer(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # There it would let two servers share a port.

    def __init__(
        self, folder: ClassFolder, lesson: Lesson, shows_names: bool, port: int | None = None
    ) -> None:
        self.folder, self.lesson, self.shows_names = folder, lesson, shows_names
        self.token, self.turn = secrets.token_urlsafe(24), threading.Lock()
        # The same port each time, as a browser keeps marks that it could not deliver by address.
        usual = 20_000 + int(pseudonym(folder, lesson, ""), 16) % 10_000
        try:
            super().__init__((HOST, usual if port is None else port), _Handler)
        except OSError as error:
            if port is not None:
                raise CourseError(f"Port {port} cannot be used: {error.strerror}.") from None
            super().__init__((HOST, 0), _Handler)

    @property
    def path(self) -> str:
        return f"/?key={self.token}"  # A Jupyter server would take `token` for one of its own.

    @property
    def url(self) -> str:
        port = self.server_address[1]
        if hub := own_server():
            return f"{hub}proxy/{port}{self.path}"
        return f"http://{HOST}:{port}{self.path}"

    def page(self, _: bytes) -> tuple[str, str]:
        if not (scripts := read_scripts(self.folder, self.lesson)[0]):
            raise CourseError("There are no answers to mark.")
        return "text/html", marking_page(self.lesson, scripts, self.shows_names)

    def save(self, body: bytes) -> tuple[str, str]:
        outcome = merge(self.folder, self.lesson, parse_changes(body, self.lesson, "The request"))
        return "application/json", json.dumps({"refused": [r.reason for r in outcome.refused]})


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        self._answer(self.server.page)

    def do_POST(self) -> None:
        self._answer(self.server.save)

    def log_message(self, *_: Any) -> None:
        """Each line would hold the token."""

    def _answer(self, action: Callable[[bytes], tuple[str, str]]) -> None:
        length = self.headers.get("Content-Length", "0")
        if not hmac.compare_digest(self.path.encode(), self.server.path.encode()):
            self._fail(HTTPStatus.FORBIDDEN, "Open the address that `class mark` printed last.")
        elif not length.isdecimal() or int(length) > MAX_REQUEST_BYTES:
            self._fail(HTTPStatus.BAD_REQUEST, "The request is too large.")
        else:
            body = self.rfile.read(int(length))
            try:
                with self.server.turn:
                    kind, text = action(body)
            except (CourseError, OSError) as error:
                self._fail(HTTPStatus.CONFLICT, str(error))
            else:
                self._send(HTTPStatus.OK, kind, text)

    def _fail(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "text/plain", reason)

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode(errors="replace")
        with suppress(ConnectionError):  # The tab was closed.
            self.send_response(status)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(body)
