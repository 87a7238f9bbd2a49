"""Work that is large enough to be shared among threads, on every kernel."""

import pickle
from hashlib import sha256

import rocval as rv
from tests.studies import DESIGNS, simulated


def results(design, decimals):
    large, small = (simulated(n, DESIGNS[design], decimals=decimals) for n in (280_000, 1500))
    curve, few = large.curve(), {"n_resamples": 32, "rng": 1}
    yield "auc", rv.auc(large.y, large.a, **large.design)
    yield "curve", (curve.scores, curve.cases, curve.controls, curve.sweep()["dor"])
    yield "estimates", (curve.auc(), curve.at(0.5).indicators().to_dict())
    yield "paired test", large.compare()
    yield "bootstrap of many people", rv.bootstrap(curve, **few)

    curve, many = small.curve(), {"n_resamples": 500, "rng": 1}
    rows = {"y_true": small.y, "y_score": large.a[:60_000].reshape(1500, -1)} | small.design
    yield "matrix", (rv.auc(**rows), rv.auc_intervals(**rows).to_dict(), rv.auc_covariance(**rows))
    yield (
        "studentized",
        rv.bootstrap(curve, ["auc", "dor"], threshold=0, method="studentized", **many),
    )
    yield "band", curve.band(simultaneous=True, **many).to_dict()
    for method in "bootstrap", "permutation-studentized":
        yield f"paired {method}", small.compare(method=method, **many)
    if design == "plain":
        yield "permutation", rv.permutation_test(small.curve("b"), "dor", threshold=2, **many)
        yield (
            "independent",
            rv.compare_independent(curve, curve, method="permutation-studentized", **many),
        )
        yield "many resamples", rv.bootstrap(curve, "ppv", 300_000, rng=1, threshold=0)


def fingerprints(designs=("plain", "all three")):
    """Changes if any bit of any result does."""
    return {
        f"{name}, {design}, {decimals} decimals": sha256(pickle.dumps(result)).hexdigest()
        for design in designs
        for decimals in (1, 9)
        for name, result in results(design, decimals)
    }
