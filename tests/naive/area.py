"""The area under the curve, its variance and its default interval."""

from math import exp, isnan, log, nan, sqrt
from statistics import NormalDist

from scipy.optimize import brentq

from tests.naive.people import bessel, by_cluster, classes


def credit(case, control):
    return (case.score > control.score) + (case.score == control.score) / 2


def total_weight(people):
    return sum(person.weight for person in people)


def auc(people):
    """The weighted share of case-control pairs in which the case scores higher."""
    cases, controls = classes(people)
    if not cases or not controls:
        return nan
    won = sum(a.weight * b.weight * credit(a, b) for a in cases for b in controls)
    return won / (total_weight(cases) * total_weight(controls))


def auc_pulls(people):
    """Each person's share of their class's weight, times (their placement - AUC)."""
    (cases, controls), area = classes(people), auc(people)

    def pull(person):
        if person.case:
            own, others, credits = cases, controls, [credit(person, b) for b in controls]
        else:
            own, others, credits = controls, cases, [credit(a, person) for a in cases]
        won = sum(other.weight * c for other, c in zip(others, credits, strict=True))
        return person.weight / total_weight(own) * (won / total_weight(others) - area)

    return [pull(person) for person in people]


def auc_covariance(first, second):
    """Obuchowski (1997). When everyone is a cluster of one, it is DeLong's (1988)."""
    clusters = by_cluster(first)

    def cluster_sums(people, case):
        pulls = auc_pulls(people)
        return [sum(pulls[i] for i in rows if people[i].case == case) for rows in clusters]

    def holding(case):
        return sum(any(first[i].case == case for i in rows) for rows in clusters)

    def dot(u, v):
        return sum(a * b for a, b in zip(u, v, strict=True))

    x1, x2 = cluster_sums(first, case=True), cluster_sums(second, case=True)
    y1, y2 = cluster_sums(first, case=False), cluster_sums(second, case=False)
    return (
        bessel(holding(case=True)) * dot(x1, x2)
        + bessel(holding(case=False)) * dot(y1, y2)
        + bessel(len(clusters)) * (dot(x1, y2) + dot(x2, y1))
    )


def auc_interval(people, method="auto", level=0.95):
    """For independent people of equal weight."""
    m, n = map(len, classes(people))
    area, variance = auc(people), auc_covariance(people, people)
    z, k = NormalDist().inv_cdf((1 + level) / 2), min(m, n)

    def wald():
        return max(area - z * sqrt(variance), 0), min(area + z * sqrt(variance), 1)

    def logit(unseen=0):
        if variance == 0:
            return area, area
        centre, margin = log(area / (1 - area)), z * sqrt(variance + unseen) / (area * (1 - area))
        return 1 / (1 + exp(margin - centre)), 1 / (1 + exp(-margin - centre))

    def score(variance_at):
        """Every t with (AUC - t)² <= z² variance_at(t)."""

        def excess(t):
            return (area - t) ** 2 - z**2 * variance_at(t)

        low = 0 if area == 0 else brentq(excess, 0, area - 1e-12, xtol=1e-15)
        high = 1 if area == 1 else brentq(excess, area + 1e-12, 1, xtol=1e-15)
        return low, high

    def newcombe():
        others = (m + n) / 2 - 1
        return score(
            lambda t: t * (1 - t) * (1 + others * ((1 - t) / (2 - t) + t / (1 + t))) / (m * n)
        )

    def auto():
        on_the_wrong_side = round(k * min(area, 1 - area), 9)
        shares = [(it.score, 0.5 / (m if it.case else n)) for it in people]
        ties = sum(p * q for a, p in shares for b, q in shares if a == b)
        unseen = max((z * min(ties, 0.5) / k) ** 2 - variance, 0) / 2
        bound, intervals = score(lambda t: t * (1 - t) / k), []
        if not isnan(variance):
            low, high = logit(unseen)
            intervals += [logit(), (max(low, bound[0]), min(high, bound[1]))]
        if on_the_wrong_side < 5 or variance == 0:
            intervals.append(newcombe())
        if on_the_wrong_side < 1:
            intervals.append(bound)
        return min(low for low, _ in intervals), max(high for _, high in intervals)

    return {"auto": auto, "delong": wald, "logit": logit, "newcombe": newcombe}[method]()
