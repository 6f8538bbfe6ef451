"""The web server: one page, and the JSON calls that it makes."""

import mimetypes
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, TypeVar

from flask import Flask, Response, abort, g, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from minesweeper import LEVELS, Autopilot, IllegalMoveError, TooComplexError, hint, load_strategy
from minesweeper.frontend import MODES, Session, move_for_click, overlay
from minesweeper.render import tiles

AGENT = "lookahead"
COOKIE, COOKIE_SECONDS = "minesweeper", 7 * 24 * 60 * 60
# With the number of clients, these bound the server's memory. No real game comes near them.
MAX_MOVES, MAX_REQUEST_BYTES = 2_000, 256
# Python asks Windows' registry for these, and a browser refuses a script that comes as text/plain.
FILE_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

Json = dict[str, Any]
Value = TypeVar("Value")
_KINDS: dict[type, str] = {int: "a whole number", str: "text", bool: "true or false"}


class Client:
    """One browser's game, and the actions on it. Hold ``lock``, since requests can overlap."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.new_game({"level": "beginner"})

    def new_game(self, body: Json) -> None:
        """Start a game of a ``level``, in a ``mode``."""
        if unknown := body.keys() - {"level", "mode"}:
            abort(400, f"a new game takes a level and a mode, not {min(unknown)}")
        level, mode = _choice(body, "level", LEVELS), _choice(body, "mode", MODES, "classic")
        seed = secrets.randbits(128)  # Too many seeds to find the board by trying them.
        self.session = Session(MODES[mode].game(LEVELS[level], seed=seed))
        self.autopilot = Autopilot(load_strategy(AGENT))
        self.level, self.mode = level, mode
        self.game_id = self.revision = secrets.token_hex(8)
        self.session.game.subscribe(lambda event: setattr(self, "revision", secrets.token_hex(8)))

    def click(self, body: Json) -> None:
        """Click the cell at ``row`` and ``col``, to open it, ``flag`` it or ``always_chord``."""
        cell = _field(body, "row", int), _field(body, "col", int)
        options = {name: _field(body, name, bool, False) for name in ("flag", "always_chord")}
        self.session.play(move_for_click(self.session.game.position, cell, **options))

    def give_hint(self, body: Json) -> None:
        """Say what to do next, and why. That can take seconds, so play goes on meanwhile."""
        position = self.session.game.position
        self.lock.release()
        try:
            advice = hint(position)
        finally:
            self.lock.acquire()
        self.session.show_hint(advice)

    def ai_move(self, body: Json) -> None:
        """Have the agent make one move."""
        move = self.autopilot.next_move(self.session.game.position)
        self.session.play(move or abort(409, "the agent has no move to make"), agent=AGENT)

    def view(self) -> Json:
        """Return all that the page is told. The mines are in it only once the game is over."""
        session, game, note = self.session, self.session.game, self.session.note
        shown = overlay(game.position) if "odds" in request.args else None
        rows = tiles(game.position, board=session.shown_board, odds=shown.odds if shown else None)
        return {
            "game_id": self.game_id,
            "revision": self.revision,
            "level": self.level,
            "mode": self.mode,
            "status": game.status.value,
            "headline": session.outcome or note.title,
            "mines_left": game.position.mines_left,
            "lives_left": game.lives_left if game.lives > 1 else None,
            "seconds": session.stopwatch.seconds,
            "running": session.stopwatch.running,
            "can_undo": bool(game.history),
            "message": note.text,
            "marks": list(note.marks.items()),
            "after_guess": note.after_guess,
            "has_next_step": session.has_next_step,
            "caveat": session.odds_caveat(shown) if shown else "",
            "tiles": [
                [
                    {"face": t.face, "label": t.label, "fill": t.fill, "ink": t.ink, "name": str(t)}
                    for t in row
                ]
                for row in rows
            ],
        }


ACTIONS: dict[str, Callable[[Client, Json], object]] = {
    "new": Client.new_game,
    "click": Client.click,
    "undo": lambda client, body: client.session.game.undo(),
    "hint": Client.give_hint,
    "step": lambda client, body: client.session.next_step(),
    "ai-move": Client.ai_move,
}


def create_app(*, capacity: int = 200) -> Flask:
    """Return the application, which keeps the games of this many clients, the most recent."""
    app, clients_lock = Flask(__name__), Lock()
    clients: dict[str, Client] = {}  # By their secret tokens, with the least recent first.
    app.extensions["clients"] = clients
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    for suffix, file_type in FILE_TYPES.items():
        mimetypes.add_type(file_type, suffix)

    @contextmanager
    def current_client(*, or_create: bool) -> Iterator[Client]:
        """Hold the caller's game, unless it has moved on from the revision that they name."""
        token, seen = request.cookies.get(COOKIE, ""), request.args.get("revision")
        with clients_lock:
            if token not in clients:
                if not or_create:
                    abort(410, "your game is no longer stored: press Reset for a new one")
                token = g.token = secrets.token_urlsafe()
                clients[token], seen = Client(), None
            client = clients[token] = clients.pop(token)
            if len(clients) > capacity:
                del clients[next(iter(clients))]
        with client.lock:
            if seen not in (None, client.revision):
                error = "the game has changed since that revision, so nothing was done"
                abort(make_response(client.view() | {"error": error}, 412))
            yield client

    @app.get("/")
    def page() -> str:
        return render_template("index.html", levels=LEVELS, modes=MODES)

    @app.get("/api/game")
    def show() -> Json:
        with current_client(or_create="revision" not in request.args) as client:
            return client.view()

    @app.post("/api/<action>")
    def act(action: str) -> Json:
        if action not in ACTIONS:
            abort(404, f"the actions are {', '.join(ACTIONS)}")
        body = _json_body()
        with current_client(or_create=action == "new") as client:
            if action not in ("new", "undo"):
                _check_playable(client.session)
            ACTIONS[action](client, body)
            return client.view()

    for refusal in (HTTPException, IllegalMoveError, TooComplexError):
        app.register_error_handler(refusal, _refuse)
    app.after_request(_add_headers)
    return app


def _json_body() -> Json:
    # Another site's form cannot send JSON, so insisting on it keeps such forms out.
    if not request.is_json:
        abort(415, "send JSON, with Content-Type: application/json")
    body = request.get_json(silent=True)
    if not isinstance(body, dict):
        abort(400, "the body must be a JSON object")
    return body


def _field(body: Json, name: str, kind: type[Value], default: Value | None = None) -> Value:
    value = body.get(name, default)
    if type(value) is not kind:  # Not isinstance, to which True is a whole number.
        abort(400, f"{name} must be {_KINDS[kind]}")
    return value


def _choice(body: Json, name: str, choices: Iterable[str], default: str | None = None) -> str:
    value = _field(body, name, str, default)
    if value not in choices:
        abort(400, f"{name} must be one of {', '.join(choices)}")
    return value


def _check_playable(session: Session) -> None:
    if not session.playing:
        abort(409, f"the game is already {session.game.status.value}: press Reset for a new one")
    if len(session.game.history) >= MAX_MOVES:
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
