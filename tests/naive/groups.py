"""The test across groups with whole matrices, and a reader who tries to solve for hidden counts."""

from itertools import combinations, product

import numpy as np
from scipy import optimize, stats


def kish(weights):
    return weights.sum() ** 2 / (weights @ weights)


def scales_of(weight, group, kind):
    """Each row's weight is fitted by its group's scale times a mean for its kind."""
    means = np.ones(kind.max() + 1)
    for _ in range(200):
        scales = np.bincount(group, weight) / np.bincount(group, means[kind])
        means = np.bincount(kind, weight / scales[group]) / np.maximum(np.bincount(kind), 1)
    return scales


def homogeneity_of_shares(hit, group, weight, cluster, level):
    """The p-value for one share in every group. Each row is in the share's denominator."""
    clusters = np.unique(cluster)
    weight = weight / scales_of(weight, group, 2 * level + hit)[group]
    weight = weight / weight.mean()
    members = group == np.unique(group)[:, None]
    values, pulls, dfs = [], [], []
    for w in weight * members:
        values.append(w @ hit / w.sum())
        held = np.array([w[cluster == c].sum() for c in clusters])
        n = np.count_nonzero(held)
        pull = [(w * (hit - values[-1]))[cluster == c].sum() / w.sum() for c in clusters]
        pulls.append(np.sqrt(n / (n - 1)) * np.array(pull))
        dfs.append(min(kish(w), max(kish(held), 2), n) - 1)
    values, pulls, dfs = map(np.array, (values, pulls, dfs))

    people, totals, effect = members.sum(1), members @ weight, np.mean(weight**2)
    gaps, df = totals / people - 1, len(people) - 1
    excess = people @ gaps**2 - (effect - 1) * (df + 2 * np.sqrt(2 * df))
    true_variance = max(0.01, excess / (people.sum() - people @ people / people.sum()))
    chance = 1 / (1 + true_variance * people / (effect - 1))
    luck = 1 + chance * gaps
    own_sizes = totals**2 / (members @ weight**2)
    sizes = 1 / ((1 - chance) / own_sizes + chance * effect / people)
    common = np.average(values, weights=sizes * luck)

    def of_people(centre):
        return members @ (weight * (hit - centre)) ** 2 / totals**2

    shown, trust = (pulls**2).sum(1), dfs * own_sizes
    clustering = max(1, trust @ shown / (trust @ of_people(values[group])))
    likely = clustering * (people * luck) ** 2 @ of_people(common) / people.sum() / people
    values = common + luck * (values - common)
    pulls *= np.sqrt((1 - chance) * luck**2 + chance * likely / shown)[:, None]
    covariance = pulls @ pulls.T
    variances = np.diag(covariance)

    def form_and_squares(weights):
        form = np.diag(weights) - np.outer(weights, weights) / weights.sum()
        return form, values @ form @ values

    def mean_and_df(matrix):
        product_ = form @ matrix
        return np.trace(product_), np.trace(product_) ** 2 / np.trace(product_ @ product_)

    form, squares = form_and_squares(sizes)
    mean, df = mean_and_df(covariance / np.sqrt(np.outer(sizes * variances, sizes * variances)))
    pooled = (dfs @ (sizes * variances) + squares) / (dfs.sum() + mean)
    by_pooled = stats.chi2.sf(df * squares / (pooled * mean), df)
    form, squares = form_and_squares(sizes * dfs / (dfs + 2))
    mean, df = mean_and_df(covariance)
    parts = np.diag(form) * variances
    df_error = min(parts.sum() ** 2 / (parts**2 / dfs).sum(), df * (len(clusters) - 1))
    return max(by_pooled, stats.f.sf(squares / mean, df, df_error))


class Solver:
    """Every linear equation that a report's record gives in the counts by group, level and class.

    The levels are the scores 0, 1, 2 ... of ``score``, and any other score or risk is ``level_of``
    a function of them.
    """

    def __init__(self, record, groups, n_levels, level_of):
        self.groups, self.shape, self.level_of = groups, (len(groups), n_levels, 2), level_of
        self.rows, self.values = [], []
        everyone = record["cohort"] | {"group": None, "n": record["n"]}
        for row in [everyone, *(record["subgroups"] or {"groups": []})["groups"]]:
            for name, classes in {"n": [0, 1], "n_cases": [1], "n_controls": [0]}.items():
                self.add(self.cells(row["group"], 0, n_levels, classes), row[name])
        for row in record["tables"]:
            for name, cells in self.table(row).items():
                self.add(cells, row[name])
        for row in record["indicators"]:
            self.add_ratio(row)
        for bins in record["calibration_bins"]:
            self.add_bands(bins["score"], bins["bins"], "lowest", {"n": [0, 1], "observed": [1]})
        for bins in record["risk_bins"]:
            self.add_bands(
                bins["score"], bins["bins"], "threshold", {"controls": [0], "cases": [1]}
            )
        for own in record["outlines"]:
            self.add_bands(own["score"], own["bands"], "threshold", {"controls": [0], "cases": [1]})

    def cells(self, group, start, end, classes):
        chosen = np.zeros(self.shape)
        chosen[slice(None) if group is None else self.groups.index(group), start:end][
            ..., classes
        ] = 1
        return chosen.ravel()

    def table(self, row):
        cut = 0 if row["threshold"] is None else self.level_of(row["score"], row["threshold"])
        sides = {"n": (0, cut), "p": (cut, self.shape[1])}
        classes = {"tn": 0, "fn": 1, "fp": 0, "tp": 1}
        return {n: self.cells(row["group"], *sides[n[1]], [c]) for n, c in classes.items()}

    def add(self, cells, value):
        if value is not None:
            self.rows.append(cells)
            self.values.append(value)

    def add_ratio(self, row):
        shares = {
            **{"sensitivity": ("tp", "fn"), "specificity": ("tn", "fp"), "ppv": ("tp", "fp")},
            **{"npv": ("tn", "fn"), "accuracy": ("tp tn", "fp fn"), "base_rate": ("tp", "fp")},
        }
        if row["name"] not in shares or (share := row["value"]) is None:
            return
        table = self.table(row)
        hits, misses = (sum(table[c] for c in part.split()) for part in shares[row["name"]])
        self.add((1 - share) * hits - share * misses, 0)
        if 0 < share < 1:  # The standard error gives the denominator.
            self.add(hits + misses, round(share * (1 - share) / row["se"] ** 2))

    def add_bands(self, score, rows, begins, counts):
        edges = [0, *(self.level_of(score, row[begins]) for row in rows[1:]), self.shape[1]]
        for (place, row), (name, classes) in product(enumerate(rows), counts.items()):
            self.add(self.cells(None, edges[place], edges[place + 1], classes), row[name])

    def small_counts(self, truth, least):
        """Of any group or of everyone, in any band and either class or both."""
        bands = combinations(range(self.shape[1] + 1), 2)
        for band, group, classes in product(bands, [None, *self.groups], ([0], [1], [0, 1])):
            cells = self.cells(group, *band, classes)
            if 0 < cells @ truth.ravel() < least:
                yield cells

    def by_subtraction(self, cells):
        """Whether some sum of multiples of the equations is this count."""
        if not hasattr(self, "_span"):
            _, sizes, directions = np.linalg.svd(np.array(self.rows), full_matrices=False)
            self._span = directions[sizes > 1e-9]
        return np.abs(self._span.T @ (self._span @ cells) - cells).max() < 1e-7

    def leeway(self, cells):
        """How far the count can move, given too that no count is negative."""
        low, high = (optimize.linprog(s * cells, A_eq=self.rows, b_eq=self.values) for s in (1, -1))
        return -high.fun - low.fun
