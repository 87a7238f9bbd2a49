"""Every public function, class and method, with the arguments that it needs from a sample."""
# ruff: noqa: C408, as these dicts are lists of keywords

import numpy as np
from matplotlib.figure import Figure

import rocval as rv


def rows(s):
    return dict(y_true=s.y, y_score=s.a, **s.given)


def pair(s):
    return dict(y_true=s.y, score_a=s.a, score_b=s.b, **s.given)


def matrix(s):
    return rows(s) | dict(y_score=np.column_stack([s.a, s.b, s.p]))


def stages(s):
    return rows(s) | dict(y_true=s.stage, classes=[0, 1, 2])


def followed(s, **scores):
    return dict(time=s.time, event=s.y, horizon=2, **s.given, **(scores or dict(y_score=s.a)))


def each(owner, names, arguments):
    return {f"{owner}.{name}": arguments for name in names.split()}


def drawn(name, thing):
    return lambda s: {name: thing(s), "ax": Figure().add_subplot()}


def model(s):
    return rv.ModelCurve("binormal", a=1 / (s.shares[0] or 1), b=s.shares[1])


def saved(curve, path):
    curve.save(path)
    return path


def written(table, path):
    lines = zip(*([name, *column] for name, column in table.items()), strict=True)
    with open(path, "w") as file:  # noqa: PTH123
        file.writelines(",".join(map(str, line)) + "\n" for line in lines)
    return path


def best(s):
    return s.curve.best_cutoff(**FEW)


def benefit(s):
    return rv.net_benefit(s.y, s.p, **s.given)


def components(s):
    error, rest = s.shares
    covariances = dict(cov1=error * rest, cov2=error * rest, cov3=error * rest / 2)
    return dict(modality_reader=1e-3, error=error, n_cases=s.n, n_controls=s.n, **covariances)


FEW = dict(n_resamples=32, rng=1)
QUICK = dict(method="wald")
INDICATORS = (
    "accuracy base_rate dor kappa lr_negative lr_positive nnd npv nsd phi ppv risk_ratio "
    "sensitivity specificity youden"
)

CURVES = {
    "auc": rows,
    "auc_covariance": matrix,
    "auc_intervals": matrix,
    "roc": rows,
    "bootstrap": lambda s: dict(curve=s.curve, **FEW),
    "permutation_test": lambda s: dict(curve=s.curve, **FEW),
    "Curve.from_counts": lambda s: dict(cases=s.y, controls=s.group, scores=None),
    "Curve.load": lambda s: dict(path=saved(s.curve, "load.rocval")),
    "Curve.save": lambda s: dict(self=s.curve, path="save.rocval"),
    **each(
        "Curve",
        "auc averages by_percentile points precision_recall predictive_roc predictiveness sweep",
        lambda s: dict(self=s.curve),
    ),
    **each("Curve", "averages_by_chance best_cutoff", lambda s: dict(self=s.curve, **FEW)),
    "Curve.band": lambda s: dict(self=s.curve, simultaneous=True, **FEW),
    **each("Curve", "across_base_rates at", lambda s: dict(self=s.curve, threshold=s.cut)),
    "Curve.binned": lambda s: dict(self=s.curve, bins=[s.cut]),
    "Curve.bins": lambda s: dict(self=s.curve, thresholds=[s.cut]),
    "Curve.crossings": lambda s: dict(self=s.curve, other=s.other),
    "Curve.partial_auc": lambda s: dict(self=s.curve, specificity=sorted(s.shares)),
    "Curve.sensitivity_at": lambda s: dict(self=s.curve, specificity=s.shares[0]),
    "Curve.specificity_at": lambda s: dict(self=s.curve, sensitivity=s.shares[0]),
    "BestCutoff.indicators": lambda s: dict(self=best(s)),
    "RiskBins.fold": lambda s: dict(self=s.curve.bins([s.cut]), middle="high"),
    "stack": lambda s: dict(results=[s.curve.auc(), s.table.dor()]),
    "Table": lambda s: dict(columns={"score": s.b.astype(str)}),
    **each("Table", "to_pandas to_polars", lambda s: dict(self=s.curve.sweep())),
    "File": lambda s: dict(path="cohort.csv"),
}
TABLES = {
    "ConfusionTable": lambda s: dict(tp=s.n, fn=s.n_readers - 1, fp=s.seed, tn=s.n**9),
    "ConfusionTable.estimate": lambda s: dict(self=s.table, indicator="ppv"),
    **each("ConfusionTable", f"{INDICATORS} indicators test", lambda s: dict(self=s.table)),
}
COMPARISONS = {
    "compare_paired": pair,
    "compare_independent": lambda s: dict(curve_a=s.curve, curve_b=s.other),
    "compare_many": matrix,
    "compare_strata": lambda s: rows(s) | dict(by=s.group, threshold=s.cut),
    "compare_correlations": pair,
    "compare_reported_correlations": lambda s: dict(r_a=s.shares[0], r_b=s.shares[1], n=(s.n, 9)),
    "point_biserial": rows,
    "odds_ratio": rows,
    "added_value": lambda s: rows(s) | dict(adjust={"b": s.b}),
}
RISKS = {
    "calibration": lambda s: dict(y_true=s.y, y_prob=s.p, **s.given),
    "net_benefit": lambda s: dict(y_true=s.y, y_prob=s.p, **s.given),
    "reclassification": lambda s: dict(y_true=s.y, y_prob_old=s.p, y_prob_new=s.q, **s.given),
    **each("Calibration", "predictiveness test", lambda s: dict(self=s.calibration)),
    "Calibration.miscalibration_test": lambda s: dict(self=s.calibration),
}
FITS = {
    "Curve.fit": lambda s: dict(self=s.curve),
    **each(
        "Fit",
        "auc band goodness_of_fit indices operating_points points",
        lambda s: dict(self=s.fit),
    ),
    "Fit.crossings": lambda s: dict(self=s.fit, other=s.other.fit()),
    "Fit.partial_auc": lambda s: dict(self=s.fit, specificity=sorted(s.shares)),
    "Fit.sensitivity_at": lambda s: dict(self=s.fit, specificity=s.shares[0]),
    "Fit.specificity_at": lambda s: dict(self=s.fit, sensitivity=s.shares[0]),
    "ModelCurve": lambda s: dict(model="binormal", a=s.shares[0], b=s.shares[1]),
    **each("ModelCurve", "auc points", lambda s: dict(self=model(s))),
    "ModelCurve.partial_auc": lambda s: dict(self=model(s), specificity=sorted(s.shares)),
    "ModelCurve.sensitivity_at": lambda s: dict(self=model(s), specificity=s.shares[0]),
    "ModelCurve.specificity_at": lambda s: dict(self=model(s), sensitivity=s.shares[0]),
}
CLASSES = {
    **each("multiclass", "pairwise roc", stages),
    **each(
        "multiclass",
        "hand_till one_vs_rest",
        lambda s: dict(y_true=s.stage, y_prob=s.chances, classes=[0, 1, 2], **s.given),
    ),
    "multiclass.compare_paired": lambda s: pair(s) | dict(y_true=s.stage, classes=[0, 1, 2]),
    "multiclass.compare_independent": lambda s: dict(surface_a=s.surface, surface_b=s.surface),
    **each("Surface", "best_cutoffs vus", lambda s: dict(self=s.surface)),
    "BestCutoffs.corrected": lambda s: dict(self=s.surface.best_cutoffs(), **FEW),
    "Surface.points": lambda s: dict(self=s.surface, grid=4),
    "Surface.at": lambda s: dict(self=s.surface, lower=s.cut, upper=s.cut),
}
SURVIVAL = {
    **each("survival", "auc concordance count_pairs incident_auc roc", followed),
    **each("survival", "brier calibration", lambda s: followed(s, y_prob=s.p)),
    "survival.compare_paired": lambda s: followed(s, score_a=s.a, score_b=s.b),
    **each(
        "HorizonCurve",
        "auc concordance observed_risk points sweep",
        lambda s: dict(self=s.at_horizon),
    ),
    "HorizonCurve.at": lambda s: dict(self=s.at_horizon, threshold=s.cut),
    "HorizonCurve.bootstrap": lambda s: dict(self=s.at_horizon, **FEW),
}
READERS = {
    **each("readers", "agreement analyze curves", lambda s: dict(study=s.study)),
    "Study.from_frame": lambda s: dict(data=s.ratings),
    "Study.from_marks": lambda s: dict(truth=s.lesions[0], marks=s.lesions[1]),
    "Study.index": lambda s: dict(self=s.study, what="reader", label=0),
    "Study.select": lambda s: dict(self=s.study, readers=[0]),
    "Study.threshold": lambda s: dict(self=s.study, rating=s.cut),
    "Study.to_table": lambda s: dict(self=s.study),
    "power.readers": lambda s: dict(
        pilot=s.analysis, n_readers=9, difference=s.shares[1], power=s.shares[0]
    ),
}
PLANS = {
    "power.auc": lambda s: dict(auc=s.shares[0], power=s.shares[1], **QUICK),
    "power.paired": lambda s: dict(
        auc_a=s.shares[0], auc_b=s.shares[1], correlation=0.5, n_cases=s.n, **QUICK
    ),
    "power.independent": lambda s: dict(
        auc_a=s.shares[0], auc_b=s.shares[1], n_cases=s.n**3, **QUICK
    ),
    "power.precision": lambda s: dict(value=s.shares[0], width=s.shares[1], **QUICK),
    "power.binormal_covariance": lambda s: dict(auc_a=s.shares[0], auc_b=s.shares[1], n_cases=s.n),
    "power.ReaderComponents": components,
    "power.ReaderConjecture": lambda s: dict(
        accuracy=s.shares[0], range_between=0.1, range_within=0.05, r1=s.shares[1]
    ),
    "convert.auc_to_d": lambda s: dict(auc=s.shares[0]),
    "convert.auc_to_r": lambda s: dict(auc=s.shares[0], base_rate=s.shares[1]),
    **each("convert", "d_to_auc d_to_nnt d_to_odds_ratio", lambda s: dict(d=s.cut)),
    "convert.d_to_r": lambda s: dict(d=s.cut, base_rate=s.shares[0]),
    "convert.max_point_biserial": lambda s: dict(base_rate=s.shares[0]),
    "convert.nnt_to_d": lambda s: dict(nnt=s.n),
    "convert.nnt_to_risk_ratio": lambda s: dict(nnt=s.n, baseline_risk=s.shares[0]),
    "convert.odds_ratio_to_d": lambda s: dict(odds_ratio=abs(s.cut)),
    "convert.odds_ratio_to_risk_ratio": lambda s: dict(
        odds_ratio=abs(s.cut), baseline_risk=s.shares[0]
    ),
    **each("convert", "r_to_auc r_to_d", lambda s: dict(r=s.shares[0], base_rate=s.shares[1])),
    **each(
        "convert",
        "risk_ratio_to_nnt risk_ratio_to_odds_ratio",
        lambda s: dict(risk_ratio=s.shares[0], baseline_risk=s.shares[1]),
    ),
}
SIMULATIONS = {
    **each("simulate", "Bigamma Binormal", lambda s: dict(auc=s.shares[0])),
    "simulate.Cohort": lambda s: dict(n=s.n, base_rate=s.shares[0]),
    "simulate.Custom": lambda s: dict(generate=repr, truth=s.shares[0]),
    "simulate.Independent": lambda s: dict(first=s.population, second=s.population),
    "simulate.Paired": lambda s: dict(
        first=s.population, second=s.population, correlation=s.shares[1]
    ),
    "simulate.Ordinal": lambda s: dict(cases=s.p, controls=s.q),
    "simulate.RoeMetz": lambda s: dict(separation=s.cut, error=s.shares[0]),
    "simulate.sample": lambda s: dict(generator=s.population, size=(s.n, s.n_readers), rng=1),
    "simulate.run": lambda s: dict(scores=s.population, sizes=(s.n, s.n), n_studies=8, rng=1),
    "Binormal.cut": lambda s: dict(self=s.population, levels=s.n),
    "Bigamma.cut": lambda s: dict(self=rv.simulate.Bigamma(s.shares[0]), levels=s.n),
    "Ordinal.cut": lambda s: dict(self=rv.simulate.Ordinal(s.p, s.q), levels=2),
    "RoeMetz.standard": lambda s: dict(structure="HL", separation=1.5),
    "RoeMetz.sample": lambda s: dict(
        self=rv.simulate.RoeMetz(s.cut), n_readers=s.n_readers, size=(s.n, 3), rng=1
    ),
    "RoeMetz.run": lambda s: dict(
        self=rv.simulate.RoeMetz(s.cut), n_readers=s.n_readers, size=(s.n, 3), n_studies=4, rng=1
    ),
}
REPORTS = {
    "validate": lambda s: rows(s) | FEW,
    "readers.report": lambda s: dict(study=s.study),
    "readers.read": lambda s: dict(path=written(s.ratings, "ratings.csv")),
    **each("Report", "to_csv to_json to_markdown to_text", lambda s: dict(self=s.report)),
    "Subgroups.indicator": lambda s: dict(
        self=rv.validate(**rows(s), by=s.group, **FEW).subgroups, name="auc"
    ),
    "Report.save": lambda s: dict(self=s.report, path="report.md"),
}
FIGURES = {
    "Report.to_html": lambda s: dict(self=s.report),
    **each(
        "plot",
        "precision_recall predictive_roc predictiveness roc",
        drawn("curves", lambda s: s.curve),
    ),
    **each("plot", "distributions indicators", drawn("curve", lambda s: s.curve)),
    "plot.across_base_rates": lambda s: (
        drawn("curve", lambda s: s.curve)(s) | dict(threshold=s.cut)
    ),
    "plot.auc_over_time": lambda s: (
        drawn("estimates", lambda s: [s.at_horizon.auc()])(s) | dict(horizon=[2])
    ),
    "plot.calibration": drawn("found", lambda s: s.calibration),
    "plot.decision_curve": drawn("tables", benefit),
    "plot.forest": drawn("groups", lambda s: {"a": s.curve.auc(), "b": s.table.dor()}),
    "plot.modalities": drawn("analysis", lambda s: s.analysis),
    "plot.power": drawn(
        "plans", lambda s: [rv.power.auc(s.shares[0], n_cases=n, **QUICK) for n in (9, 90)]
    ),
    "plot.readers": drawn("study", lambda s: s.study),
    "plot.surface": drawn("result", lambda s: s.surface),
}

SUBJECTS = {
    "curves": CURVES,
    "tables": TABLES,
    "comparisons": COMPARISONS,
    "risks": RISKS,
    "fits": FITS,
    "classes": CLASSES,
    "survival": SURVIVAL,
    "readers": READERS,
    "plans": PLANS,
    "simulations": SIMULATIONS,
    "reports": REPORTS,
    "figures": FIGURES,
}
CALLS = {name: call for calls in SUBJECTS.values() for name, call in calls.items()}


def options(s):
    """Keywords that go together. Each set is tried on every function that takes all of them."""
    part, low, high = sorted(s.shares), *s.shares
    indicator = s.rng.choice(INDICATORS.split()).item()
    methods = [
        "wald",
        "bootstrap",
        "percentile",
        "bca",
        "permutation",
        "permutation-studentized",
        "delong",
    ]
    return [
        *(dict(confidence_level=level) for level in (low, 0.5, 1 - 1e-12)),
        *(dict(method=method, **FEW) for method in methods),
        *(dict(prevalence=rate) for rate in (low, 0.01)),
        *(dict(horizon=time) for time in (5e-324, 1, 1e300, [1, 2, 99])),
        *(dict(estimator=name, horizon=2) for name in ("uno", "chambless-diao", "kaplan-meier")),
        dict(estimator="nearest-neighbour", span=low, **FEW),
        dict(statistic=indicator, threshold=s.cut),
        dict(statistic="partial_auc", specificity=part),
        dict(statistic="sensitivity", specificity=low),
        dict(statistic="average_ppv"),
        dict(statistic="concordance"),
        dict(indicator=indicator),
        dict(standardize="mcclish"),
        dict(direction="lower"),
        dict(margin=high, alternative="greater"),
        dict(margin=high),
        dict(simultaneous=True),
        dict(stratify=False),
        dict(zero_cell=0.5),
        dict(criterion="ppv", at_least=low),
        dict(criterion="cost", cost=low),
        dict(fit="binormal"),
        dict(model="binormal"),
        dict(model="kernel", bandwidth=low),
        dict(adjust={"b": s.b}),
        dict(adjust={"group": s.group}, categorical=["group"]),
        dict(thresholds=part),
        dict(bins=2),
        dict(fitted=True),
        dict(ratio=low),
        dict(sd=low),
        dict(alpha=low),
        dict(baseline_risk=low),
        dict(nan_policy="omit"),
        dict(metric="partial_auc", specificity=part),
        dict(metric="sensitivity", threshold=s.cut),
        dict(metric="sensitivity", specificity=low),
        *(dict(metric=name) for name in ("afroc1", "inferred_roc")),
        dict(model="binormal", metric=None),
        dict(covariance="bootstrap", **FEW),
        *(dict(fixed=which) for which in ("readers", "cases")),
        dict(algorithm=0),
        dict(average=True, kind=None),
        dict(measure="kappa", threshold=s.cut),
        dict(cutoff=s.cut),
        dict(cutoff=s.cut, by=s.group),
        dict(cutoff=s.cut, by=s.group, min_cell=3),
        dict(cutoff=s.cut, time=s.time, horizon=2),
        dict(choose_cutoff="youden"),
        dict(risk=s.p),
        dict(y_score={"a": s.a, "b": s.b}, cutoff=None),
        dict(band=True, cutoffs=s.cut),
        dict(log=True),
    ]
