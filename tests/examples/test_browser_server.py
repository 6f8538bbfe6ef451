import threading

import pytest

from minesweeper import BEGINNER, EXPERT, Board, FirstClick, Game, Position, hint
from minesweeper.puzzles import Puzzle

flask = pytest.importorskip("flask", reason='the browser example needs the extra "examples"')

from examples.browser import __main__ as program  # noqa: E402
from examples.browser import server  # noqa: E402


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setattr(server.secrets, "randbits", lambda bits: 1)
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
    told = "game_id revision level mode status headline mines_left lives_left seconds running"
    told += " can_undo message marks after_guess has_next_step caveat tiles"
    assert (set(during.json), during.json["marks"]) == (set(told.split()), [])
    after = faces(click(client, *min(game.board.mines)))
    assert (after.count("exploded"), after.count("mine")) == (1, 9)
    assert click(client, 0, 0).status_code == 409
    assert faces(client.post("/api/undo", json={})) == faces(during)


def test_each_client_has_their_own_game(app):
    first, second = visit(app), visit(app)
    click(first, 0, 0, flag=True)
    assert [c.get("/api/game").json["mines_left"] for c in (first, second)] == [9, 10]


def test_the_client_longest_away_is_forgotten_and_told_so(app):
    first, second = visit(app), visit(app)
    click(first, 0, 0, flag=True)
    visit(app)
    assert first.get("/api/game").json["mines_left"] == 9
    refused = click(second, 0, 0)
    assert (refused.status_code, "no longer stored" in refused.json["error"]) == (410, True)
    assert second.post("/api/new", json={"level": "expert"}).json["mines_left"] == 99


@pytest.mark.parametrize("action", server.ACTIONS)
@pytest.mark.parametrize("change", ["new", "click", "undo"])
def test_a_call_about_an_old_revision_gets_the_game_and_changes_nothing(app, action, change):
    client = visit(app)
    body = {"level": "beginner"} if change == "new" else {"row": 2, "col": 2}
    old = click(client, 8, 8, flag=True).json["revision"]
    now = client.post(f"/api/{change}?revision={old}", json=body)
    refused = client.post(f"/api/{action}?revision={old}", json=body)
    assert (now.status_code, refused.status_code) == (200, 412)
    assert faces(refused) == faces(now)
    assert client.get(f"/api/game?revision={now.json['revision']}").status_code == 200


def test_a_forgotten_game_is_not_swapped_for_a_new_one_unasked(app):
    client = app.test_client()
    assert client.get("/api/game?revision=old").status_code == 410
    assert client.post("/api/new?revision=old", json={"level": "expert"}).status_code == 200


@pytest.mark.parametrize("grade", ["easy", "medium", "hard"])
def test_a_no_guess_board_has_the_difficulty_asked_for(app, grade):
    client = visit(app)
    client.post("/api/new", json={"level": "beginner", "mode": grade})
    answer = click(client, 2, 2)
    while answer.json["status"] == "playing":
        answer = client.post("/api/ai-move", json={})
    ends = zip(BEGINNER.cells(), faces(answer), strict=True)
    board = Board(rows=9, cols=9, mines=[cell for cell, face in ends if face != "open"])
    assert Puzzle(board, (2, 2)).difficulty.value == grade


def test_another_move_after_an_undo_is_another_revision(app):
    client = visit(app)
    first = click(client, 0, 0, flag=True).json["revision"]
    client.post("/api/undo", json={})
    assert click(client, 0, 1, flag=True).json["revision"] != first


def test_a_flag_on_a_number_chords_only_if_the_page_asks(app):
    client, game = visit(app), Game(BEGINNER, seed=1)
    game.reveal((2, 2))
    click(client, 2, 2)
    for mine in game.board.mines:
        game.flag(mine)
        before = faces(click(client, *mine, flag=True))
    clue = next(cell for cell, _ in game.position.clues() if game.copy().chord(cell).changed)
    assert faces(click(client, *clue, flag=True)) == before
    assert faces(click(client, *clue, flag=True, always_chord=True)) != before


def test_a_click_does_not_wait_for_a_hint_and_the_late_hint_is_dropped(app, monkeypatch):
    client = visit(app)

    def hint_during_a_click(position):
        clicking = threading.Thread(target=click, args=[client, 2, 2], daemon=True)
        clicking.start()
        clicking.join(30)
        return hint(position)

    monkeypatch.setattr(server, "hint", hint_during_a_click)
    answer = client.post("/api/hint", json={})
    assert ("open" in faces(answer), answer.json["message"]) == (True, "")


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
        ("new", '{"level": "expert", "no_guess": true}', 400, "a level and a mode, not no_guess"),
        ("new", '{"level": "expert", "mode": "evil"}', 400, "classic, lives, forgiving, cruel"),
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
    small, middle, large = (hint(Position(rules)).move.cell for rules in server.LEVELS.values())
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
