"""``minesweeper solve``: an agent plays a game."""

import argparse
import traceback
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import attrs

from minesweeper.cli import options
from minesweeper.cli.output import (
    LOG,
    SAVED_GAME,
    add_output,
    check_outputs,
    describe_puzzle,
    prints_to_stderr,
)
from minesweeper.coach.grades import Judge
from minesweeper.core import Action, BoardRedealt, Event, Game, Move, MoveMade, uniform
from minesweeper.core.rules import rules_json
from minesweeper.errors import IllegalMoveError, StrategyError, TooComplexError
from minesweeper.formats import save_game
from minesweeper.formats.boards import read_board_or_puzzle, without_start
from minesweeper.formats.saved_games import REDEALERS
from minesweeper.observers import MoveLogger
from minesweeper.playing import Result, Stop, play
from minesweeper.puzzles import Puzzle, cruel
from minesweeper.render import plural, printable, supports_color, to_text
from minesweeper.strategies import Strategy, load_strategy

_DEALING_OPTIONS = ("level", "rows", "cols", "mines", "first_click", "no_guess", "difficulty")
_ENDINGS = {
    Stop.ABSTAINED: "Unfinished: the strategy had no move",
    Stop.STALLED: "Unfinished: the strategy stopped opening cells",
}


def register(subparsers: options.Subparsers) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "solve",
        help="have an agent play a game",
        description="Have an agent play one game, and show the board and each guess.",
    )
    add = parser.add_argument
    add(
        "--strategy",
        default="lookahead",
        metavar="S",
        help="a built-in or installed name, module:name or file.py:name (default: %(default)s)",
    )
    add("--board", metavar="FILE", help="play this layout file, code or link; - for stdin")
    add_output(parser, "--log", kind=LOG, help="add every move to this file")
    add_output(parser, "--save", kind=SAVED_GAME, help="write the game as JSON, for review")
    options.add_deal_options(parser)
    modes = parser.add_mutually_exclusive_group()
    for mode, meaning in {
        "forgiving": "a guess is safe if it could be, and no cell was provably safe",
        "cruel": "as --forgiving, but a needless guess hits a mine if it could",
    }.items():
        modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=meaning)
    add("--lives", type=int, default=1, metavar="N", help="the mines it takes to lose (default: 1)")
    options.add_json_option(parser)
    options.add_board_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Play the game and print it. A lost game is no failure of the command."""
    check_outputs(args, [args.board], [args.strategy])
    game, puzzle = _new_game(args)
    guesses = _GuessRecorder(game)
    game.subscribe(guesses)
    with prints_to_stderr():
        result = _play_and_record(game, load_strategy(args.strategy), args)
    if args.json:
        options.print_json(_fields(game, result, guesses.made, args) | {"puzzle": puzzle})
    else:
        print(_title(game, args), *filter(None, [puzzle]), sep="\n", end="\n\n")
        print(*_sections(game, result, guesses.made, args), sep="\n\n")
    return 0


def _new_game(args: argparse.Namespace) -> tuple[Game, str | None]:
    """Return the game that the options ask for, and a description of it if it is a puzzle."""
    mode = {"redealer": REDEALERS.get(args.mode), "lives": args.lives}
    if args.board is None:
        dealer = options.dealer_from(args)
        return Game(options.rules_from(args), seed=args.seed, dealer=dealer, **mode), None
    options.refuse_given(args, _DEALING_OPTIONS, "--board gives the mines and their rules")
    layout = read_board_or_puzzle(options.source(args.board))
    if args.start:
        board = without_start(layout)
        layout = board if board.is_mine(args.start) else Puzzle(board, args.start)
    if isinstance(layout, Puzzle):
        return layout.game(**mode), describe_puzzle(layout)
    return Game.from_board(layout, **mode), None


@attrs.frozen
class _Guess:
    """A move that could have hit a mine, and what came of it."""

    number: int
    move: Move
    risk: float
    exact: bool
    forgiven: bool
    punished: bool
    lives_lost: int
    lives_left: int


class _GuessRecorder:
    """An observer that finds the guesses from the position, whatever the strategy claims."""

    def __init__(self, game: Game) -> None:
        self.made: list[_Guess] = []
        self._game, self._judge = game, Judge(advises=False)
        self._before, self._lives, self._moves = game.position, game.lives_left, 0
        self._redeal: BoardRedealt | None = None

    def __call__(self, event: Event) -> None:
        if isinstance(event, BoardRedealt):
            self._redeal = event
        elif isinstance(event, MoveMade):
            self._moves += 1
            # A no-guess dealer makes the first click safe under every rule.
            is_given = self._moves == 1 and self._game.dealer not in (uniform, None)
            if event.move.action in (Action.REVEAL, Action.CHORD) and not is_given:
                self._note(event.move)
            self._before, self._redeal = event.position, None

    def _note(self, move: Move) -> None:
        grade = self._judge(self._before, move)
        if grade.risk:
            left = self._game.lives_left
            lost, self._lives = self._lives - left, left
            forgiven = bool(self._redeal and self._redeal.spared)
            punished = bool(self._redeal and lost and self._game.redealer is cruel)
            self.made.append(
                _Guess(self._moves, move, grade.risk, grade.exact, forgiven, punished, lost, left)
            )


def _play_and_record(game: Game, strategy: Strategy, args: argparse.Namespace) -> Result:
    with ExitStack() as stack:
        if args.log:
            game.subscribe(stack.enter_context(MoveLogger(args.log, player=args.strategy)))
        if args.start and not game.position.started:
            game.apply(Move.reveal(args.start, reason="the start that was given"))
        try:
            return _play(game, strategy, args)
        finally:  # A game that a failure or Ctrl-C cut short is worth keeping too.
            if args.save and game.history:
                save_game(game, args.save)


def _play(game: Game, strategy: Strategy, args: argparse.Namespace) -> Result:
    try:
        return play(game, strategy, seed=args.seed)
    except (Exception, SystemExit) as error:
        place = _place_in_strategy(error)
        if not place and isinstance(error, OSError | TooComplexError):
            raise  # From the log or the dealer.
        cause = error if isinstance(error, IllegalMoveError) else f"{type(error).__name__}: {error}"
        seed = "" if game.seed is None else f" of seed {game.seed}"
        raise StrategyError(
            f"{args.strategy} failed at move {len(game.history) + 1}{seed}: {place}{cause}"
        ) from error


def _place_in_strategy(error: BaseException) -> str:
    """Name the innermost line of the code that the library called, if it called any."""
    library = Path(__file__).parents[1]
    frames = traceback.extract_tb(error.__traceback__)
    foreign = [frame for frame in frames if library not in Path(frame.filename).parents]
    own = [frame for frame in foreign if frame.filename == foreign[0].filename]
    return f"{Path(own[-1].filename).name}, line {own[-1].lineno}: " if own else ""


def _title(game: Game, args: argparse.Namespace) -> str:
    file = "standard input" if args.board == "-" else args.board
    details = [
        str(game.rules),
        options.kind_of_board(args),
        args.mode,
        f"{game.lives:,} lives" * (game.lives > 1),
        f"seed {game.seed}" if file is None else f"from {file}",
    ]
    return printable(f"{args.strategy} plays {', '.join(filter(None, details))}")


def _sections(
    game: Game, result: Result, guesses: list[_Guess], args: argparse.Namespace
) -> Iterator[str]:
    yield to_text(game.position, board=game.board, color=supports_color())
    if guesses:
        yield "\n".join(line for guess in guesses for line in _lines_about(guess, game))
    had_start = args.start or game.start.started
    if args.board and not had_start and guesses and guesses[0].number == 1:
        yield "A board file protects no first click. If it has a start cell, pass --start ROW COL."
    ending = _ENDINGS.get(result.stop, game.status.value.capitalize())
    summary = f"{ending} after {plural(len(game.history), 'move')}. Guesses: {len(guesses):,}."
    if game.redealer:
        summary += f" Forgiven: {sum(guess.forgiven for guess in guesses):,}."
    yield summary + f" Lives left: {game.lives_left:,} of {game.lives:,}." * (game.lives > 1)


def _lines_about(guess: _Guess, game: Game) -> Iterator[str]:
    yield f"Move {guess.number}: {attrs.evolve(guess.move, risk=guess.risk)}"
    if not guess.exact:
        yield "  The position was too complex to count, so that risk is an estimate."
    if guess.forgiven:
        yield "  It would have hit a mine, and was forgiven: no cell was provably safe."
    if guess.punished:
        yield "  A mine was moved there, since another cell was provably safe."
    if guess.lives_lost and game.lives > 1:
        cost = "a life" if guess.lives_lost == 1 else f"{guess.lives_lost} lives"
        yield f"  It hit a mine, and lost {cost}: {guess.lives_left:,} left."


def _fields(
    game: Game, result: Result, guesses: list[_Guess], args: argparse.Namespace
) -> dict[str, object]:
    return {
        "status": result.status.value,
        "stop": result.stop.value,
        "strategy": args.strategy,
        "seed": game.seed if args.board is None else args.seed,
        "rules": rules_json(game.rules),
        "mode": args.mode,
        "lives": game.lives,
        "lives_left": game.lives_left,
        "moves": len(game.history),
        "guesses": [
            {"cell": guess.move.cell, "kind": guess.move.kind, "reason": guess.move.reason}
            | attrs.asdict(guess, filter=attrs.filters.exclude(Move))
            for guess in guesses
        ],
        "position": str(game.position).splitlines(),
    }
