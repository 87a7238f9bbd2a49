"""Three classes and more, triple by triple. A person's ``case`` is the number of their class."""

from fractions import Fraction
from itertools import combinations_with_replacement, permutations, product
from math import inf, prod, sqrt

from tests.naive.people import bessel, by_cluster


def in_order(*scores):
    """The chance that these scores rise, if their ties are broken at random."""
    orders = [order for order in permutations(range(len(scores))) if _rises(scores, order)]
    return (tuple(range(len(scores))) in orders) / len(orders)


def _rises(scores, order):
    return [scores[place] for place in order] == sorted(scores)


def chance_and_pulls(people, groups, score=lambda person: person.score):
    """The chance that one from each group of classes come in order, and each person's pull."""
    members = [[i for i, p in enumerate(people) if p.case in group] for group in groups]
    totals = [sum(people[i].weight for i in places) for places in members]
    drawn = [
        (
            places,
            prod(people[i].weight for i in places) / prod(totals),
            in_order(*(score(people[i]) for i in places)),
        )
        for places in product(*members)
    ]
    chance, pulls = sum(share * won for _, share, won in drawn), [0.0] * len(people)
    for places, share, won in drawn:
        for i in places:
            pulls[i] += share * (won - chance)
    return chance, pulls


def volume(people):
    return chance_and_pulls(people, [{0}, {1}, {2}])


def variance(people, pulls):
    clusters = by_cluster(people)
    holding = {
        p.case: sum(any(people[i].case == p.case for i in members) for members in clusters)
        for p in people
    }
    scaled = [sqrt(bessel(holding[p.case])) * pull for p, pull in zip(people, pulls, strict=True)]
    return sum(sum(scaled[i] for i in members) ** 2 for members in clusters)


def mean_area(people, contests):
    """Over contests of (controls' classes, cases' classes, column), where scores are lists."""
    areas, pulls = zip(
        *(
            chance_and_pulls(people, [controls, cases], lambda p, at=column: p.score[at])
            for controls, cases, column in contests
        ),
        strict=True,
    )
    return sum(areas) / len(areas), [sum(own) / len(areas) for own in zip(*pulls, strict=True)]


def best_cutoffs(people):
    """The largest Youden index, and every pair that has it. None is a cut-off above everyone."""

    def share(label, low, high):
        own = [p for p in people if p.case == label]
        rated = [p for p in own if low <= p.score < high]
        return Fraction(sum(p.weight for p in rated)) / Fraction(sum(p.weight for p in own))

    cuts = [*sorted({p.score for p in people}), inf]
    index = {
        (a, b): (share(0, -inf, a) + share(1, a, b) + share(2, b, inf) - 1) / 2
        for a, b in combinations_with_replacement(cuts, 2)
    }
    best = max(index.values())
    ties = [pair for pair, value in index.items() if value == best]
    return float(best), {tuple(None if cut == inf else cut for cut in pair) for pair in ties}
