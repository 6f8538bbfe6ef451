"""The web server: one page, and the JSON calls that it makes."""

import mimetypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from flask import Flask, Response, abort, g, jsonify, make_response, request
from werkzeug.exceptions import HTTPException

from examples.browser.notes import Fields
from examples.browser.visitors import GRADES, LEVELS, Visitor, Visitors
from minesweeper import IllegalMoveError, Status, TooComplexError, move_for_click

COOKIE, COOKIE_SECONDS = "minesweeper", 7 * 24 * 60 * 60
# With the number of visitors, these bound the server's memory. No real game comes near them.
MAX_MOVES, MAX_REQUEST_BYTES = 2_000, 256
# Python asks Windows' registry for these, and a browser refuses a script that comes as text/plain.
FILE_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

Value = TypeVar("Value")
_KINDS: dict[type, str] = {int: "a whole number", str: "text", bool: "true or false"}


def new_game(visitor: Visitor, body: Fields) -> None:
    """Start a game of a ``level``. One with ``no_guess`` may have a ``difficulty``."""
    level = _choice(body, "level", [*LEVELS])
    guess_free = _field(body, "no_guess", bool, default=False)
    difficulty = _choice(body, "difficulty", ["any", *GRADES], default="any")
    if difficulty in GRADES and not guess_free:
        abort(400, "only a no-guess board has a difficulty: set no_guess to true")
    visitor.start(level, guess_free=guess_free, difficulty=difficulty)


def click(visitor: Visitor, body: Fields) -> None:
    """Click the cell at ``row`` and ``col``, to open it or to ``flag`` it."""
    cell = _field(body, "row", int), _field(body, "col", int)
    flag = _field(body, "flag", bool, default=False)
    visitor.play(move_for_click(visitor.game.position, cell, flag=flag, always_chord=True))


def give_hint(visitor: Visitor, body: Fields) -> None:
    """Say what to do next, and why."""
    visitor.advise()


def ai_move(visitor: Visitor, body: Fields) -> None:
    """Have the agent make one move."""
    move = visitor.autopilot.next_move(visitor.game.position)
    if move is None:
        abort(409, "the agent has no move to make")
    visitor.play_for_ai(move)


ACTIONS: dict[str, Callable[[Visitor, Fields], None]] = {
    "new": new_game,
    "click": click,
    "hint": give_hint,
    "ai-move": ai_move,
}


def create_app(*, capacity: int = 200) -> Flask:
    """Return the application, which remembers the games of this many visitors."""
    app, visitors = Flask(__name__), Visitors(capacity)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    for suffix, file_type in FILE_TYPES.items():
        mimetypes.add_type(file_type, suffix)

    @contextmanager
    def current_visitor(*, or_admit: bool) -> Iterator[Visitor]:
        """Hold the caller's game, unless it has moved on from the revision that they name."""
        seen = request.args.get("revision")
        visitor = visitors.find(request.cookies.get(COOKIE, ""))
        if visitor is None:
            if not or_admit:
                abort(410, "your game is no longer stored: press Reset for a new one")
            (g.token, visitor), seen = visitors.admit(), None
        with visitor.lock:
            if seen not in (None, visitor.revision):
                error = "the game has changed since that revision, so nothing was done"
                abort(make_response(_view(visitor) | {"error": error}, 412))
            yield visitor

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/game")
    def show() -> Fields:
        with current_visitor(or_admit="revision" not in request.args) as visitor:
            return _view(visitor)

    @app.post("/api/<action>")
    def act(action: str) -> Fields:
        if action not in ACTIONS:
            abort(404, f"the actions are {', '.join(ACTIONS)}")
        body = _json_body()
        with current_visitor(or_admit=action == "new") as visitor:
            if action != "new":
                _check_playable(visitor)
            ACTIONS[action](visitor, body)
            return _view(visitor)

    for refusal in (HTTPException, IllegalMoveError, TooComplexError):
        app.register_error_handler(refusal, _refuse)
    app.after_request(_add_headers)
    return app


def _view(visitor: Visitor) -> Fields:
    return visitor.view(with_odds="odds" in request.args)


def _json_body() -> Fields:
    # Another site's form cannot send JSON, so insisting on it keeps such forms out.
    if not request.is_json:
        abort(415, "send JSON, with Content-Type: application/json")
    body = request.get_json(silent=True)
    if not isinstance(body, dict):
        abort(400, "the body must be a JSON object")
    return body


def _field(body: Fields, name: str, kind: type[Value], default: Value | None = None) -> Value:
    value = body.get(name, default)
    if type(value) is not kind:  # Not isinstance, to which True is a whole number.
        abort(400, f"{name} must be {_KINDS[kind]}")
    return value


def _choice(body: Fields, name: str, choices: list[str], default: str | None = None) -> str:
    value = _field(body, name, str, default)
    if value not in choices:
        abort(400, f"{name} must be one of {', '.join(choices)}")
    return value


def _check_playable(visitor: Visitor) -> None:
    if visitor.game.status is not Status.PLAYING:
        abort(409, f"the game is already {visitor.game.status.value}: press Reset for a new one")
    if len(visitor.game.history) >= MAX_MOVES:
        abort(409, f"a game has at most {MAX_MOVES:,} moves: press Reset for a new one")


def _refuse(error: Exception) -> tuple[Response, int]:
    if isinstance(error, HTTPException):
        return jsonify(error=error.description), error.code or 500
    return jsonify(error=str(error)), 400


def _add_headers(response: Response) -> Response:
    if "token" in g:
        response.set_cookie(COOKIE, g.token, COOKIE_SECONDS, httponly=True, samesite="Lax")
    response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
    response.headers["X-Content-Type-Options"] = "nosniff"
    if response.is_json:
        response.cache_control.no_store = True
    return response
