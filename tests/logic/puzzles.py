"""Small sets of sentences, and what they allow by brute force."""

from itertools import compress, product

from minesweeper import KnowledgeBase, Sentence


def holding(*sentences, **options):
    knowledge = KnowledgeBase(**options)
    for sentence in sentences:
        knowledge.add(sentence)
    return knowledge


def random_sentences(labels, rng):
    """Some sentences and a total, all true of one layout."""
    mines = set(rng.sample(labels, len(labels) // 3))
    groups = [rng.sample(labels, rng.randint(2, 5)) for _ in range(len(labels) * 2 // 3)]
    sentences = [Sentence(group, len(mines.intersection(group))) for group in groups]
    return sentences, Sentence(labels, len(mines))


def fitting(sentences, also=()):
    """Every set of mines that makes the sentences true, among their cells and these others."""
    cells = list(set(also).union(*[sentence.cells for sentence in sentences]))
    every = (set(compress(cells, bits)) for bits in product((0, 1), repeat=len(cells)))
    return [mines for mines in every if all(len(s.cells & mines) == s.count for s in sentences)]
