from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from scipy import integrate, optimize, stats
from sklearn.metrics import roc_auc_score

import rocval as rv
from rocval import multiclass
from tests.multiclass.samples import people_of, samples
from tests.naive import multiclass as naive

CLASSES = [0, 1, 2]


def close(expected):
    return pytest.approx(expected, abs=1e-12, nan_ok=True)


def normal_sample(means=(0, 1, 2.5), sds=(1, 1.5, 0.7), n=60, seed=0):
    y = np.repeat(CLASSES, n)
    return y, np.random.default_rng(seed).normal(np.take(means, y), np.take(sds, y))


def fitted(y, score):
    return [stats.norm(score[y == c].mean(), score[y == c].std(ddof=1)) for c in CLASSES]


@given(samples())
def test_the_volume_is_the_share_of_triples_in_order(sample):
    y, [score], design = sample
    people = people_of(y, score, design)
    value, pulls = naive.volume(people)

    found = multiclass.roc(y, score, CLASSES, **design).vus()

    assert (found.value, found.se**2) == close((value, naive.variance(people, pulls)))
    assert 0 <= found.low <= found.value <= found.high <= 1
    assert found.high - found.low > 0.01


@given(samples(n_scores=2))
def test_a_paired_difference_has_the_variance_of_its_placements(sample):
    y, scores, design = sample
    (a, of_a), (b, of_b) = (naive.volume(people_of(y, score, design)) for score in scores)
    variance = naive.variance(people_of(y, scores[0], design), np.subtract(of_a, of_b))

    found = multiclass.compare_paired(y, *scores, CLASSES, **design).estimate

    assert (found.value, found.se**2) == close((a - b, variance))


@given(samples())
def test_every_best_pair_of_cutoffs_is_found(sample):
    y, [score], design = sample
    youden, pairs = naive.best_cutoffs(people_of(y, score, design))
    surface = multiclass.roc(y, score, CLASSES, **design)

    best = surface.best_cutoffs()

    assert best.youden == close(youden)
    assert sorted(best.thresholds, key=str) == sorted(pairs, key=str)
    assert surface.at(*best.thresholds[0])["correct"] == close(best.correct)


@given(samples())
def test_the_volume_lies_under_the_points(sample):
    y, [score], design = sample
    surface = multiclass.roc(y, score, CLASSES, **design)

    heights = surface.points(301)["middle"].reshape(301, 301)

    volume = np.trapezoid(np.trapezoid(heights, dx=1 / 300), dx=1 / 300)
    assert volume == pytest.approx(surface.vus().value, abs=0.005)


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("measure", ["hand_till", "one_vs_rest", "pairwise"])
def test_means_of_areas(k, measure):
    contests = {
        "hand_till": [({a}, {b}, b) for a, b in permutations(range(k), 2)],
        "one_vs_rest": [(set(range(k)) - {a}, {a}, a) for a in range(k)],
        "pairwise": [({a}, {b}, 0) for a, b in combinations(range(k), 2)],
    }[measure]

    @given(samples(k, k))
    def check(sample):
        y, columns, design = sample
        rows = np.transpose(columns)
        people = people_of(y, rows, design)
        value, pulls = naive.mean_area(people, contests)

        scores = columns[0] if measure == "pairwise" else rows
        found = getattr(multiclass, measure)(y, scores, range(k), **design)

        assert (found.value, found.se**2) == close((value, naive.variance(people, pulls)))
        assert found.parts["auc"].mean() == close(value)
        assert found.low <= found.value <= found.high

    check()


@given(samples(3, 3))
def test_the_parts_are_two_class_areas(sample):
    y, columns, design = sample
    rest = multiclass.one_vs_rest(y, np.transpose(columns), CLASSES, **design).parts
    own = rv.roc(np.equal(y, 1), columns[1], **design).auc()
    assert [rest[name][1] for name in ("auc", "se", "low")] == close([own.value, own.se, own.low])

    pairs = multiclass.hand_till(y, np.transpose(columns), CLASSES, **design).parts
    keep = np.not_equal(y, 1)
    both = np.transpose([np.negative(columns[0]), columns[2]])[keep]
    kept = {name: np.array(values)[keep] for name, values in design.items()}
    assert (pairs["first"][1], pairs["second"][1]) == (0, 2)
    if not np.isnan(pairs["se"][1]):
        covariance = rv.auc_covariance(np.array(y)[keep] == 2, both, **kept)
        assert pairs["se"][1] ** 2 == close(covariance.mean())


def test_large_inputs_match_scikit_learn():
    rng = np.random.default_rng(1)
    y = rng.choice(4, 70_000, p=[0.6, 0.25, 0.1, 0.05])
    chances = rng.dirichlet(np.ones(4), len(y)) * 0.8 + 0.2 * np.eye(4)[y]

    assert multiclass.hand_till(y, chances, range(4)).value == close(
        roc_auc_score(y, chances, multi_class="ovo")
    )
    for average in ("macro", "weighted"):
        assert multiclass.one_vs_rest(y, chances, range(4), average=average).value == close(
            roc_auc_score(y, chances, multi_class="ovr", average=average)
        )


def test_the_weighted_mean_allows_for_the_sizes_being_estimates():
    rng = np.random.default_rng(2)
    y = rng.choice(3, 300, p=[0.6, 0.3, 0.1])
    scores = rng.normal(size=(300, 3)) + np.eye(3)[y] * [3, 0, 1]

    def mean(count):
        return multiclass.one_vs_rest(y, scores, CLASSES, average="weighted", count=count)

    left_out = [mean(1 - row).value for row in np.eye(300)]
    assert mean(None).se == pytest.approx(np.sqrt(299 * np.var(left_out)), rel=0.02)


def test_the_trinormal_volume_and_surface():
    y, score = normal_sample()
    first, middle, last = fitted(y, score)
    volume, _ = integrate.quad(lambda x: first.cdf(x) * middle.pdf(x) * last.sf(x), -20, 20)
    surface = multiclass.roc(y, score, CLASSES)

    assert surface.vus("trinormal").value == pytest.approx(volume, abs=1e-10)
    points = surface.points(11, model="trinormal")
    heights = middle.cdf(last.isf(points["last"])) - middle.cdf(first.ppf(points["first"]))
    assert points["middle"] == pytest.approx(heights.clip(0), abs=1e-9)


@pytest.mark.parametrize(
    ("means", "sds"),
    [
        ((0, 1, 2.5), (1, 1.5, 0.7)),
        ((0, 0.5, 1), (1, 4, 1)),
        ((1, 0, 3), (1, 1, 1)),
        ((0, 3, 2), (1, 1, 1)),
    ],
)
def test_no_pair_beats_the_trinormal_cutoffs(means, sds):
    y, score = normal_sample(means, sds)
    first, middle, last = fitted(y, score)
    cuts = np.linspace(-30, 30, 60_001)
    lower = np.maximum.accumulate(first.cdf(cuts) - middle.cdf(cuts))

    best = multiclass.roc(y, score, CLASSES).best_cutoffs("trinormal")

    searched = (lower + middle.cdf(cuts) - last.cdf(cuts)).max() / 2
    assert best.youden == pytest.approx(searched, abs=1e-6)
    [(a, b)] = best.thresholds
    assert best.correct == close((first.cdf(a), middle.cdf(b) - middle.cdf(a), last.sf(b)))


def test_weighted_trinormal_errors_are_those_of_the_sandwich():
    y, score = normal_sample(n=15)
    weights = np.random.default_rng(3).uniform(0.5, 2, len(y))

    def numbers(weights):
        surface = multiclass.roc(y, score, CLASSES, sample_weight=weights)
        volume, best = surface.vus("trinormal"), surface.best_cutoffs("trinormal")
        values = [volume.value, best.youden, *best.thresholds[0]]
        return values, [volume.se, best.youden_se, best.lower_se, best.upper_se]

    pulls = optimize.approx_fprime(weights, lambda w: numbers(w)[0], 1e-6) * weights
    assert numbers(weights)[1] == pytest.approx(np.sqrt((pulls**2).sum(1) * 15 / 14), rel=1e-4)


@pytest.mark.parametrize("weights", [[1, 1, 1], [0.37] * 3, [0.1, 7, 2]])
@pytest.mark.parametrize("model", ["empirical", "trinormal", "trinormal-mle"])
def test_weights_that_are_equal_within_each_class_change_nothing(model, weights):
    y, score = normal_sample(n=15)
    other = score + normal_sample(n=15, seed=1)[1]

    def numbers(**design):
        surface = multiclass.roc(y, score, CLASSES, **design)
        difference = multiclass.compare_paired(y, score, other, CLASSES, model=model, **design)
        best = surface.best_cutoffs(model=model)
        found = surface.vus(model=model), difference.estimate
        limits = [x for it in found for x in (it.value, it.se, it.low, it.high)]
        return [*limits, best.youden, best.youden_se, *best.thresholds[0]]

    assert numbers(sample_weight=np.take(weights, y)) == pytest.approx(numbers(), nan_ok=True)
