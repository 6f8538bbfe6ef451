"""The web server: one page, and the JSON calls that it makes."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import Flask, Response, abort, g, jsonify, request
from werkzeug.exceptions import HTTPException

from examples.browser.visitors import LEVELS, Visitor, Visitors
from minesweeper import IllegalMoveError, Status, hint, move_for_click

COOKIE, COOKIE_SECONDS = "minesweeper", 7 * 24 * 60 * 60
# With the number of visitors, these bound the server's memory. No real game comes near them.
MAX_MOVES, MAX_REQUEST_BYTES = 2_000, 256

Fields = dict[str, Any]
Value = TypeVar("Value")
_KINDS: dict[type, str] = {int: "a whole number", str: "text", bool: "true or false"}


def new_game(visitor: Visitor, body: Fields) -> Fields:
    """Start a game of a ``level``, with or without ``no_guess``."""
    level = _field(body, "level", str)
    if level not in LEVELS:
        abort(400, f"level must be one of {', '.join(LEVELS)}")
    visitor.start(level, guess_free=_field(body, "no_guess", bool, default=False))
    return {}


def click(visitor: Visitor, body: Fields) -> Fields:
    """Click the cell at ``row`` and ``col``, to open it or to ``flag`` it."""
    cell = _field(body, "row", int), _field(body, "col", int)
    flag = _field(body, "flag", bool, default=False)
    visitor.game.apply(move_for_click(visitor.game.position, cell, flag=flag))
    return {}


def give_hint(visitor: Visitor, body: Fields) -> Fields:
    """Say what to do next, and why."""
    advice = hint(visitor.game.position)
    return {"message": advice.text, "target": advice.move.cell, "clues": sorted(advice.clues)}


def ai_move(visitor: Visitor, body: Fields) -> Fields:
    """Have the agent make one move."""
    move = visitor.autopilot.next_move(visitor.game.position)
    if move is None:
        abort(409, "the agent has no move to make")
    visitor.game.apply(move)
    return {"message": f"AI: {move}", "target": move.cell, "kind": move.kind}


ACTIONS: dict[str, Callable[[Visitor, Fields], Fields]] = {
    "new": new_game,
    "click": click,
    "hint": give_hint,
    "ai-move": ai_move,
}


def create_app(*, capacity: int = 200) -> Flask:
    """Return the application, which remembers the games of this many visitors."""
    app, visitors = Flask(__name__), Visitors(capacity)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES

    def find_visitor(*, or_admit: bool) -> Visitor:
        visitor = visitors.find(request.cookies.get(COOKIE, ""))
        if visitor is None:
            if not or_admit:
                abort(410, "your game is no longer stored: press Reset for a new one")
            g.token, visitor = visitors.admit()
        return visitor

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/game")
    def show() -> Fields:
        visitor = find_visitor(or_admit=True)
        with visitor.lock:
            return visitor.view(with_odds="odds" in request.args)

    @app.post("/api/<action>")
    def act(action: str) -> Fields:
        if action not in ACTIONS:
            abort(404, f"the actions are {', '.join(ACTIONS)}")
        body = _json_body()
        visitor = find_visitor(or_admit=action == "new")
        with visitor.lock:
            if action != "new":
                _check_playable(visitor)
            return ACTIONS[action](visitor, body) | visitor.view(with_odds="odds" in request.args)

    app.register_error_handler(HTTPException, _refuse)
    app.register_error_handler(IllegalMoveError, _refuse)
    app.after_request(_add_headers)
    return app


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
