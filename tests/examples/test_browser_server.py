import pytest

from minesweeper import BEGINNER, EXPERT, FirstClick, Game, Position, hint

flask = pytest.importorskip("flask", reason='the browser example needs the extra "examples"')

from examples.browser import __main__ as program  # noqa: E402
from examples.browser import server, visitors  # noqa: E402


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setattr(visitors.secrets, "randbits", lambda bits: 1)
    return server.create_app(capacity=2)


def visit(app):
    client = app.test_client()
    client.get("/api/game")
    return client


def click(client, row, col, **more):
    return client.post("/api/click", json={"row": row, "col": col, **more})


def faces(response):
    return [tile["face"] for row in response.json["tiles"] for tile in row]


def test_the_mines_are_sent_only_after_the_end(app):
    game, client = Game(BEGINNER, seed=1), visit(app)
    game.reveal((2, 2))
    during = click(client, 2, 2)
    hidden = [tile | {"name": ""} for row in during.json["tiles"] for tile in row]
    hidden = [tile for tile in hidden if tile["face"] != "open"]
    assert hidden == [hidden[0]] * len(game.position.hidden)
    told = {"level", "no_guess", "status", "mines_left", "seconds", "running", "estimated", "tiles"}
    assert set(during.json) == told
    after = faces(click(client, *min(game.board.mines)))
    assert (after.count("exploded"), after.count("mine")) == (1, 9)
    assert click(client, 0, 0).status_code == 409


def test_each_visitor_has_their_own_game(app):
    first, second = visit(app), visit(app)
    click(first, 0, 0, flag=True)
    assert [c.get("/api/game").json["mines_left"] for c in (first, second)] == [9, 10]


def test_the_visitor_longest_away_is_forgotten_and_told_so(app):
    first, second = visit(app), visit(app)
    click(first, 0, 0, flag=True)
    visit(app)
    assert first.get("/api/game").json["mines_left"] == 9
    refused = click(second, 0, 0)
    assert (refused.status_code, "no longer stored" in refused.json["error"]) == (410, True)
    assert second.post("/api/new", json={"level": "expert"}).json["mines_left"] == 99


def test_a_game_cannot_grow_without_end(app, monkeypatch):
    monkeypatch.setattr(server, "MAX_MOVES", 2)
    client = visit(app)
    assert [click(client, 0, 0, flag=True).status_code for _ in range(3)] == [200, 200, 409]


@pytest.mark.parametrize(
    ("action", "body", "status", "cause"),
    [
        ("click", '{"row": 0}', 400, "col must be a whole number"),
        ("click", '{"row": true, "col": 0}', 400, "row must be a whole number"),
        ("click", '{"row": 0.5, "col": 0}', 400, "row must be a whole number"),
        ("click", '{"row": 0, "col": 0, "flag": "yes"}', 400, "flag must be true or false"),
        ("click", '{"row": -1, "col": 0}', 400, "off the board"),
        ("click", "[0, 0]", 400, "a JSON object"),
        ("click", "{", 400, "a JSON object"),
        ("click", b"\xff\xfe\xfd", 400, "a JSON object"),
        pytest.param("click", "[" * 5000, 413, "exceeds", id="deep"),
        ("new", '{"level": "hard"}', 400, "beginner, intermediate, expert"),
        ("new", '{"level": []}', 400, "level must be text"),
        ("new", '{"level": "expert", "no_guess": 1}', 400, "no_guess must be true or false"),
        ("cheat", "{}", 404, "the actions are"),
    ],
)
def test_a_bad_request_is_told_the_cause_and_changes_nothing(app, action, body, status, cause):
    client = visit(app)
    before = faces(click(client, 0, 0, flag=True))
    refused = client.post(f"/api/{action}", data=body, content_type="application/json")
    assert refused.status_code == status
    assert cause in refused.json["error"]
    assert faces(client.get("/api/game")) == before


def test_the_advice_on_where_to_start_is_the_librarys(app):
    with app.test_client().get("/") as page:
        advice = " ".join(page.text.split())
    small, middle, large = (hint(Position(rules)).move.cell for rules in visitors.LEVELS.values())
    assert small == middle
    assert f"at {small}, or {large} on Expert" in advice
    assert hint(Position(EXPERT.with_first_click(FirstClick.SAFE))).move.cell == (0, 0)
    assert "where only the clicked cell is safe, start in a corner" in advice


def test_a_form_cannot_make_a_move(app):
    assert visit(app).post("/api/click", data={"row": 0, "col": 0}).status_code == 415


def test_the_server_is_local_and_never_debugs(monkeypatch):
    started = {}
    monkeypatch.setenv("FLASK_DEBUG", "1")
    monkeypatch.setattr("sys.argv", ["browser"])
    monkeypatch.setattr(
        "werkzeug.serving.run_simple",
        lambda host, port, app, **options: started.update(options, host=host, debug=app.debug),
    )
    program.main()
    assert (started["host"], started["debug"], started["use_debugger"]) == (
        "127.0.0.1",
        False,
        False,
    )
