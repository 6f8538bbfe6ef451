import cProfile
import pstats
import textwrap
from functools import partial
from pathlib import Path
from random import Random

import pytest

import minesweeper
from minesweeper import EXPERT, INTERMEDIATE, Game, Move, Position, Rules, Status, analyze, play
from tests.oracle import position_from

for module in ("torch", "safetensors", "matplotlib", "gymnasium", "tqdm"):
    pytest.importorskip(module, reason='the learning examples need the extra "dqn"')

import numpy as np  # noqa: E402
import torch  # noqa: E402

from examples.supervised import learner, odds  # noqa: E402
from examples.supervised.agent import SHIPPED_WEIGHTS, Agent, load_network  # noqa: E402
from examples.supervised.games import Games  # noqa: E402
from examples.supervised.learner import Settings, SupervisedLearner  # noqa: E402
from examples.supervised.muon import orthogonalized  # noqa: E402
from examples.supervised.network import CLEAR, MINE, planes  # noqa: E402
from examples.supervised.reading import Reading  # noqa: E402
from minesweeper.env import HIDDEN_CHANNEL, decode  # noqa: E402

pytestmark = pytest.mark.slow

SMALL = Rules(rows=5, cols=6, mines=6)
ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _shipped_weights_on_one_thread(monkeypatch):
    monkeypatch.delenv("SUPERVISED_WEIGHTS", raising=False)
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def network():
    return load_network(SHIPPED_WEIGHTS)


def opened(rules, seeds):
    """Games after their first click, with those that it won left out."""
    games = [Game(rules, seed=seed) for seed in seeds]
    return [game for game in games if game.reveal((2, 2)).status is Status.PLAYING]


def mean_gap(rate, games):
    """How far the odds that ``rate`` gives for a position are from the exact ones."""
    gaps = []
    for game in games:
        exact, rated = analyze(game.position).probabilities, rate(game.position)
        gaps += [abs(rated[cell] - exact[cell]) for cell in exact]
    return sum(gaps) / len(gaps)


def test_a_short_training_run_learns_more_than_the_density(monkeypatch):
    def density(position):
        return dict.fromkeys(position.hidden, SMALL.mines / len(position.hidden))

    monkeypatch.setattr(learner, "SMALL_ONLY", 1)
    monkeypatch.setattr(learner, "BATCH_SIZE", 24)
    student = SupervisedLearner(Settings(steps=2400, rows=5, cols=6, mines=6))
    student.train_until(2400)
    games = opened(SMALL, range(8))
    learned = mean_gap(partial(odds.learned_odds, student.network), games)
    assert learned < 0.8 * mean_gap(density, games)


def test_expert_games_join_in_only_towards_the_end(monkeypatch):
    sizes = []

    def note(self, codes, marks, mines, labels):
        sizes.append(mines)
        return labels

    monkeypatch.setattr(SupervisedLearner, "_learn", note)
    SupervisedLearner(Settings(steps=2200, rows=5, cols=6, mines=6)).train_until(2700)
    assert sizes == [6] * 40 + [99] * 8 + [6]


def test_the_shipped_odds_are_close_to_the_exact_ones(network):
    assert mean_gap(partial(odds.learned_odds, network), opened(EXPERT, range(3))) < 0.02


def test_the_shipped_agent_wins_intermediate(network):
    games = opened(INTERMEDIATE, range(6))
    for game in games:
        play(game, Agent(network))
    assert sum(game.status is Status.WON for game in games) >= 5


def test_the_agent_calls_no_solver(network):
    (game,), agent, profile = opened(INTERMEDIATE, [1]), Agent(network), cProfile.Profile()
    profile.runcall(agent, game.position, Random(0))
    files = [Path(file) for file, _, _ in pstats.Stats(profile).stats]
    library = Path(minesweeper.__file__).parent
    assert {file.parent.name for file in files if library in file.parents} == {"core", "env"}


@pytest.mark.parametrize(("mines", "risk"), [(1, 0), (3, 1)])
def test_the_network_reads_the_mine_count(network, mines, risk):
    # One mine lies among the 1's three neighbours, so the count settles the other two cells.
    position = position_from("1HH/HHH", mines=mines)
    assert analyze(position).probability((0, 2)) == risk
    assert odds.learned_odds(network, position)[0, 2] == pytest.approx(risk, abs=0.25)


def test_a_studied_position_gets_the_same_odds_however_it_is_turned(network):
    (game,) = opened(Rules(rows=6, cols=9, mines=12), [1])
    turned = Position.from_grid(np.rot90(np.array(game.position.to_grid())), mines=12)
    straight = odds.learned_odds(network, game.position)
    expected = {(8 - col, row): risk for (row, col), risk in straight.items()}
    assert odds.learned_odds(network, turned) == pytest.approx(expected, abs=1e-4)


def test_marks_carry_over_only_to_a_later_position_of_the_same_game(network):
    def marks(text, mines=2):
        return Reading(network, position_from(text, mines=mines), earlier).marks.nonzero().tolist()

    earlier = Reading(network, position_from("01HHHH", mines=2))
    earlier.study()
    assert marks("01H1HH") == [[0, 0, 2]]
    assert marks("1HHHHH") == marks("01HHHH", mines=3) == marks("01HHHHH") == []


def test_a_network_that_sees_mines_everywhere_still_opens_a_hidden_cell():
    fearful = load_network()
    fearful.head.bias.data[MINE] = 1e4
    position = position_from("1HH/HHH", mines=2)
    (move,) = Agent(fearful)(position, Random(0))
    assert move.cell in position.hidden


def test_wrong_flags_do_not_mislead_it_and_it_claims_no_proof(network):
    (game,) = opened(INTERMEDIATE, [1])
    plain = Agent(network)(game.position, Random(0))
    for move in plain:
        game.flag(move.cell)
    moves = Agent(network)(game.position, Random(0))
    assert moves == [Move.unflag(move.cell) for move in plain] + plain
    assert all(0 < move.risk < 0.01 for move in plain)


def test_a_marked_mine_looks_like_no_cell_at_all():
    marked = planes(torch.tensor([[[9, 2, 9, 9]]]), torch.tensor([[[True] + [False] * 3]]), mines=3)
    without = planes(torch.tensor([[[1, 9, 9]]]), torch.zeros(1, 1, 3, dtype=torch.bool), mines=2)
    assert torch.equal(marked[..., 1:], without)
    assert not marked[..., 0].any()


def test_training_games_stay_true_and_go_on_whatever_the_network_says():
    games, boards = Games(6, SMALL, np.random.default_rng(0)), set()
    for turn in range(12):
        assert not (games.marks & ~games.mines).any()
        for codes, marks, labels in zip(games.codes, games.marks, games.labels(), strict=True):
            position = decode(codes.numpy(), SMALL)
            mines = {tuple(cell) for cell in labels[MINE].nonzero().tolist()}
            assert position.started
            assert Game.from_position(position, mines).status is Status.PLAYING
            unknown = {cell for cell in position.hidden if not marks[cell]}
            for cell in unknown:
                near = unknown.intersection(SMALL.neighbors(cell))
                assert labels[CLEAR][cell] == bool(near and not mines & {cell, *near})
            boards.add(frozenset(mines))
        games.advance(torch.full((6, 2, 5, 6), turn % 3 / 2))
    assert len(boards) > 20


def test_a_stuck_training_game_settles_its_guess(monkeypatch):
    monkeypatch.setattr("examples.supervised.games.STIRRING", 0)
    monkeypatch.setattr("examples.supervised.games.FORGETTING", 0)
    games = Games(20, Rules(rows=9, cols=9, mines=30), np.random.default_rng(0))
    was_hidden, chances = games.codes[:, 4, 4] == HIDDEN_CHANNEL, torch.full((20, 2, 9, 9), 0.5)
    chances[:, MINE, 4, 4] = 0.2
    games.advance(chances)
    is_mine, is_open = games.mines[:, 4, 4], games.codes[:, 4, 4] != HIDDEN_CHANNEL
    assert torch.equal(games.marks[:, 4, 4], is_mine)
    assert torch.equal(is_open, ~is_mine)
    assert 0 < (is_mine & was_hidden).sum() < was_hidden.sum()


def test_muon_evens_out_an_update_and_keeps_its_directions():
    matrix = torch.from_numpy(np.random.default_rng(0).normal(size=(4, 9)) * [[1], [3], [9], [27]])
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    strengths = left.T @ orthogonalized(matrix[None])[0] @ right.T
    assert torch.allclose(strengths, strengths.diag().diag(), atol=1e-6)
    assert strengths.diag().tolist() == pytest.approx([1] * 4, abs=0.35)


def test_a_board_with_no_mines_is_not_trained_on():
    with pytest.raises(ValueError, match="at least 1"):
        Settings(mines=0)


def test_the_how_to_shows_the_odds_that_the_command_prints(capsys):
    assert odds.main([str(ROOT / "examples" / "supervised" / "position.txt")]) == 0
    how_to = (ROOT / "docs" / "how-to" / "train.rst").read_text(encoding="utf-8")
    assert textwrap.indent(capsys.readouterr().out, "   ") in how_to


@pytest.mark.parametrize(("text", "cause"), [("HHH\nHHH", "in progress"), ("0H8\nHHH", "8")])
def test_odds_are_refused_where_there_are_none(tmp_path, capsys, text, cause):
    (tmp_path / "position.txt").write_text(text, encoding="utf-8")
    assert odds.main([str(tmp_path / "position.txt"), "--mines=2"]) == 2
    assert cause in capsys.readouterr().err
