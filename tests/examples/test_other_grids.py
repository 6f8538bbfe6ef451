from collections import Counter
from random import Random

from examples.other_grids import hexagons, main, play, torus


def test_the_grids_have_their_shapes():
    assert Counter(map(len, hexagons(2).values())) == {6: 7, 4: 6, 3: 6}
    assert set(map(len, torus(4, 5).values())) == {8}
    assert (3, 4) in torus(4, 5)[0, 0]


def test_games_are_lost_only_to_guesses_and_as_often_as_their_risks_say():
    games = [play(hexagons(2), 5, Random(seed)) for seed in range(300)]
    risks = [risk for _, taken in games for risk in taken]
    assert all(won or taken for won, taken in games)
    deviation = sum(risk * (1 - risk) for risk in risks) ** 0.5
    assert abs(sum(not won for won, _ in games) - sum(risks)) < 3 * deviation


def test_it_reports_on_both_grids(capsys):
    main()
    assert capsys.readouterr().out.count("of 20 games") == 2
