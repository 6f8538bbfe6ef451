"""The readers against independent answers: published ones, and ms-toollib's."""

import json
import re
import shutil
from random import Random

import pytest

from minesweeper import Board, Game, Move, Status
from minesweeper.formats import read_replay
from tests.formats.replay_peer import answer_of, ask_peer
from tests.formats.videos import avf, evf, rmv


def answers(corpus, name):
    found = json.loads((corpus / "replays" / name).read_text(encoding="utf-8"))
    assert found
    return [(read_replay(corpus / "replays" / file), answer) for file, answer in found.items()]


def test_real_games_replay_to_their_recorded_results(corpus):
    for replay, answer in answers(corpus, "answers.json"):
        game = replay.game
        assert answer == {
            "rows": game.rules.rows,
            "cols": game.rules.cols,
            "mines": game.rules.mines,
            "three_bv": game.board.three_bv,
            "status": game.status.value,
            "open_cells": len(game.position.numbers()),
        }


def test_real_games_have_their_published_statistics(corpus):
    for replay, answer in answers(corpus, "statistics.json"):
        ours = {
            "completed": replay.game.status is Status.WON,
            "three_bv": replay.game.board.three_bv,
            "seconds": replay.times[-1],
            "left": replay.left_clicks,
            "right": replay.right_clicks,
            "chord": replay.chords,
            "effective": replay.effective_clicks,
            "player": replay.player,
        }
        assert ours == {key: answer[key] for key in ours}


def test_clicks_match_the_counts_in_a_real_header(corpus):
    path = corpus / "replays" / "arbiter52_raw.txt"
    replay, header = (
        read_replay(path),
        dict(re.findall(r"RAW_(\w*)Clicks: (\d+)", path.read_text())),
    )
    wasted = replay.clicks - replay.effective_clicks
    assert [replay.clicks, replay.left_clicks, replay.right_clicks, replay.chords, wasted] == [
        int(header[kind]) for kind in ("", "Left", "Right", "Double", "Wasted")
    ]


@pytest.mark.parametrize(
    ("name", "three_bv", "seconds", "player"),
    [
        ("minesweeper_x.rawvf", 40, 63.85, ""),
        ("arbiter_marks_gbk.avf", 16, 15.08, "\u4e2d\u6587_English"),
    ],
)
def test_real_games_are_won_as_their_headers_say(corpus, name, three_bv, seconds, player):
    replay = read_replay(corpus / "replays" / name)
    assert (replay.game.status, replay.game.board.three_bv) == (Status.WON, three_bv)
    assert (round(replay.times[-1], 2), replay.player) == (seconds, player)


def test_a_mirrored_game_reads_as_its_mirror_image(corpus):
    game = read_replay(corpus / "replays" / "arbiter_exp.avf").game
    mirrored = read_replay(corpus / "replays" / "arbiter_exp_mirrored.avf").game
    assert [Move(m.action, (m.cell[0], 29 - m.cell[1])) for m in game.history] == [
        *mirrored.history
    ]


def test_a_real_game_is_the_same_in_each_evf_version_that_a_peer_writes(corpus, tmp_path):
    stems = ["arbiter_beg", "Cus_8x30_30mines", "arbiter_marks_gbk"]
    for stem in stems:
        shutil.copy(corpus / "replays" / f"{stem}.avf", tmp_path)
    ask_peer(tmp_path, evf_versions=(0, 2, 3, 4))
    for stem in stems:
        original = read_replay(tmp_path / f"{stem}.avf")
        copies = [tmp_path / f"{stem}.3", tmp_path / f"{stem}.4"]
        if "marks" not in stem:  # The others cannot tell of question marks, or are not there.
            copies += [tmp_path / f"{stem}.0", tmp_path / f"{stem}.2"]
            copies += [corpus / "replays" / f"{stem}.rawvf"]
        for replay in map(read_replay, copies):
            assert replay.game.history == original.game.history
            assert answer_of(replay) == answer_of(original)
            assert replay.times == pytest.approx(original.times, abs=0.002)


GESTURES = {
    "reveal": ["lc lr"],
    "mark": ["rc rr", "rc rr", "rc lc lr rr"],
    "chord": ["lc rc lr rr", "lc rc rr lr", "rc lc rr lr", "rc lc lr lc lr rr", "mc mr"],
}


def clumsy_game(seed):
    """Return a board and the events of a player who wastes clicks and sometimes errs."""
    rng = Random(seed)
    rows, cols = rng.randint(2, 9), rng.choice([5, 9, 24])
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    first, *mines = rng.sample(cells, 1 + len(cells) // 5)
    board = Board(rows=rows, cols=cols, mines=mines)
    events = [(0, "lc", *first), (0, "lr", *first)]
    if Game.from_board(board).reveal(first).status is Status.PLAYING:
        for cell in rng.choices(cells, k=2 * len(cells)):
            kind = rng.choice(["chord", "mark" if board.is_mine(cell) else "reveal"])
            kind = rng.choice(list(GESTURES)) if rng.random() < 0.05 else kind
            for code in ["mv", *rng.choice(GESTURES[kind]).split()]:
                events.append((events[-1][0] + rng.choice([0, 10, 700]), code, *cell))
    return board, events


def test_random_games_in_every_format_are_counted_as_a_peer_counts_them(tmp_path):
    for seed in range(GAMES := 30):
        board, events = clumsy_game(seed)
        files = {
            "avf": avf(events, board, checks=bytes([3, 5, 9, 11, 3])),
            **{f"{v}.rmv": rmv(v, events, board, ending=17) for v in (1, 2)},
            **{f"{v}.evf": evf(v, events, board, summary=0) for v in range(5)},
        }
        for name, data in files.items():
            (tmp_path / f"{seed}.{name}").write_bytes(data)
    theirs = ask_peer(tmp_path)
    assert len(theirs) == 8 * GAMES
    for name, answer in theirs.items():
        assert answer_of(read_replay(tmp_path / name)) == answer, name
