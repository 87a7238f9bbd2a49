"""Parts of the curve and the gap between two curves, from the operating points."""

from fractions import Fraction
from itertools import pairwise
from math import sqrt

import numpy as np

from tests.naive.people import bessel, by_cluster, classes


def points(people, focus="specificity"):
    """(the rate in focus, the other rate), exactly, with the first rising."""
    (cases, controls), found = classes(people), []

    def share(group, holds):
        weights = [(Fraction(person.weight), holds(person.score)) for person in group]
        return sum(weight for weight, kept in weights if kept) / sum(w for w, _ in weights)

    for cut in sorted({person.score for person in people}):
        found.append(
            (share(controls, lambda s, c=cut: s < c), share(cases, lambda s, c=cut: s >= c))
        )
    found.append((Fraction(1), Fraction(0)))
    return found if focus == "specificity" else [point[::-1] for point in reversed(found)]


def _between(start, end, x):
    return start[1] + (end[1] - start[1]) * (x - start[0]) / (end[0] - start[0])


def height(people, focus, rate):
    """The best point of the curve at this rate."""
    rate, line = Fraction(str(rate)), points(people, focus)
    at_corners = [y for x, y in line if abs(x - rate) < 1e-12]
    if at_corners:
        return float(max(at_corners))
    return next(float(_between(a, b, rate)) for a, b in pairwise(line) if a[0] < rate < b[0])


def area(people, focus, low, high):
    total = 0
    for start, end in pairwise(points(people, focus)):
        left, right = max(start[0], Fraction(str(low))), min(end[0], Fraction(str(high)))
        if left < right:
            total += (right - left) * _between(start, end, (left + right) / 2)
    return total


def standard_error(samples, focus, low, high):
    """Of one area, or of the first minus the second, from derivatives by each person's weight."""
    people, step = samples[0], Fraction(1, 10**15)

    def with_weight(place, factor):
        def scaled(sample):
            own = sample[place]._replace(weight=Fraction(sample[place].weight) * factor)
            return [*sample[:place], own, *sample[place + 1 :]]

        areas = [area(scaled(sample), focus, low, high) for sample in samples]
        return areas[0] - sum(areas[1:])

    pulls = [
        float((with_weight(place, 1 + step) - with_weight(place, 1 - step)) / (2 * step))
        for place in range(len(people))
    ]
    clusters = by_cluster(people)
    x, y = (
        [sum(pulls[i] for i in rows if people[i].case == case) for rows in clusters]
        for case in (True, False)
    )
    with_cases, with_controls = (
        sum(any(people[i].case == case for i in rows) for rows in clusters)
        for case in (True, False)
    )
    return sqrt(
        sum(
            bessel(with_cases) * a * a + bessel(with_controls) * b * b + 2 * bessel(len(x)) * a * b
            for a, b in zip(x, y, strict=True)
        )
    )


def gaps(first, second):
    """Stretches of specificity, with the first curve's lead in sensitivity at both ends."""
    lines = [points(people) for people in (first, second)]
    for left, right in pairwise(sorted({x for line in lines for x, _ in line})):
        pieces = [next(s for s in pairwise(line) if s[0][0] <= left < s[1][0]) for line in lines]
        yield (
            right - left,
            *(_between(*pieces[0], x) - _between(*pieces[1], x) for x in (left, right)),
        )


def area_between(first, second):
    return float(
        sum(
            width * (abs(a + b) if a * b >= 0 else (a * a + b * b) / abs(a - b)) / 2
            for width, a, b in gaps(first, second)
        )
    )


def changes_of_place(first, second):
    leads = [lead for _, *ends in gaps(first, second) for lead in ends if abs(lead) > 1e-11]
    return sum(a * b < 0 for a, b in pairwise(leads))


def venkatraman_begg(outcomes, first, second):
    """For scores without ties: the paper's sum over ranks of the difference in errors."""

    def errors(scores):
        ranked = [case for _, case in sorted(zip(scores, outcomes, strict=True))]
        return [sum(ranked[:k]) + ranked[k:].count(0) for k in range(1, len(ranked))]

    return sum(abs(a - b) for a, b in zip(errors(first), errors(second), strict=True))


def venkatraman_pvalue(outcomes, plain_ranks=False, permutations=3000):
    """For two samples of different people, each given by its outcomes in order of score.

    People are exchanged by their place in a mixture with the pooled share of cases, or else by
    their rank over their own sample's size.
    """
    y, rng = np.concatenate(outcomes), np.random.default_rng(1)
    share, grid = y.mean(), np.linspace(0, 1, 2000)

    def places_and_errors(own):
        missed, passed = share * own.cumsum() / own.sum(), (1 - own).cumsum() / (1 - own).sum()
        return missed + (1 - share) * passed, missed - (1 - share) * passed

    def statistic(samples):
        a, b = (np.interp(grid, *np.c_[[0, 0], places_and_errors(own)]) for own in samples)
        return np.abs(a - b).mean()

    def places(own):
        return np.arange(1, len(own) + 1) / len(own) if plain_ranks else places_and_errors(own)[0]

    pooled, sample = np.concatenate([*map(places, outcomes)]), np.arange(len(y)) >= len(outcomes[0])
    observed, beyond = statistic(outcomes), 0
    for _ in range(permutations):
        for members in (y == 0, y == 1):
            sample[members] = rng.permutation(sample[members])
        order = np.argsort(pooled + rng.uniform(0, 1e-9, len(y)))
        beyond += statistic([y[order][sample[order] == which] for which in (0, 1)]) >= observed
    return beyond / permutations
