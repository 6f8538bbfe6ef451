"""``minesweeper solve``: an agent plays a game."""

import argparse
import traceback
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from minesweeper.cli import options
from minesweeper.cli.output import prints_to_stderr
from minesweeper.cli.overwriting import LOG, SAVED_GAME, add_output, check_outputs
from minesweeper.core import Game, Move, Status
from minesweeper.core.rules import rules_json
from minesweeper.errors import IllegalMoveError, StrategyError, TooComplexError
from minesweeper.formats import save_game
from minesweeper.formats.boards import read_board_and_start
from minesweeper.observers import MoveLogger
from minesweeper.playing import Result, Stop, play
from minesweeper.puzzles import Puzzle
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
        default=options.DEFAULT_STRATEGY,
        metavar="S",
        help="a built-in or installed name, module:name or file.py:name (default: %(default)s)",
    )
    add("--board", metavar="FILE", help="play this layout file, code or link; - for stdin")
    add_output(parser, "--log", kind=LOG, help="add every move to this file")
    add_output(parser, "--save", kind=SAVED_GAME, help="write the game as JSON, for review")
    options.add_deal_options(parser)
    options.add_json_option(parser)
    options.add_board_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Play the game and print it. A lost game is no failure of the command."""
    check_outputs(args, [args.board], [args.strategy])
    game = options.new_game(args) if args.board is None else _given_game(args)
    with prints_to_stderr():
        result = _play_and_record(game, load_strategy(args.strategy), args)
    if args.json:
        options.print_json(_fields(game, result, args))
    else:
        print("\n\n".join(_sections(game, result, args)))
    return 0


def _given_game(args: argparse.Namespace) -> Game:
    options.refuse_given(args, _DEALING_OPTIONS, "--board gives the mines and their rules")
    board, start = read_board_and_start(options.source(args.board))
    if start is None or (args.start and tuple(args.start) != start):
        return Game.from_board(board)
    return Puzzle(board, start).game()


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


def _guesses(game: Game) -> list[tuple[int, Move]]:
    """Number the moves that the strategy called guesses, and the move that lost."""
    history = game.history
    fatal = len(history) if game.status is Status.LOST else None
    moves = enumerate(history, 1)
    return [(n, move) for n, move in moves if move.kind in ("calculated", "random") or n == fatal]


def _sections(game: Game, result: Result, args: argparse.Namespace) -> Iterator[str]:
    file = "standard input" if args.board == "-" else args.board
    origin = f"seed {game.seed}" if file is None else f"from {file}"
    details = filter(None, [str(game.rules), options.kind_of_board(args), origin])
    yield printable(f"{args.strategy} plays {', '.join(details)}")
    yield to_text(game.position, board=game.board, color=supports_color())
    if guesses := _guesses(game):
        yield "\n".join(f"Move {number}: {move}" for number, move in guesses)
    had_start = args.start or game.start.started
    if file and not had_start and game.status is Status.LOST and len(game.history) == 1:
        yield "A board file protects no first click. If it has a start cell, pass --start ROW COL."
    ending = _ENDINGS.get(result.stop, game.status.value.capitalize())
    summary = f"{ending} after {plural(len(game.history), 'move')}."
    chosen = game.history[1:] if args.start and not game.start.started else game.history
    if unrated := sum(move.kind == "unrated" for move in chosen):
        yield f"{summary} The strategy gave no risk for {unrated:,} of them: use --save and review."
    else:
        yield f"{summary} Guesses: {len(guesses):,}."


def _fields(game: Game, result: Result, args: argparse.Namespace) -> dict[str, object]:
    return {
        "status": result.status.value,
        "stop": result.stop.value,
        "strategy": args.strategy,
        "seed": game.seed if args.board is None else args.seed,
        "rules": rules_json(game.rules),
        "moves": len(game.history),
        "guesses": [
            {"number": n, "cell": m.cell, "kind": m.kind, "risk": m.risk, "reason": m.reason}
            for n, m in _guesses(game)
        ],
        "position": str(game.position).splitlines(),
    }
