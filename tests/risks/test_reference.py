"""What rms, ResourceSelection and reliabilitydiag compute on the COMPAS data."""

import numpy as np
import pandas as pd
import pytest

import rocval as rv

MODELS = ["val_base", "val_ext", "val_female_base"]
DECILES = "decile_as_probability"


@pytest.fixture(scope="module")
def results(reference_data):
    models = pd.read_csv(reference_data / "compas_models.csv").query("set == 'val'")
    general = pd.read_csv(reference_data / "compas_general.csv")
    return {
        "val_base": rv.calibration("recid", "p_base", data=models),
        "val_ext": rv.calibration("recid", "p_ext", data=models),
        "val_female_base": rv.calibration("recid", "p_base", data=models.query("sex == 'Female'")),
        DECILES: rv.calibration(general.recid, (general.decile_score - 0.5) / 10, bins=10),
    }


@pytest.fixture(scope="module")
def agrees(reference):
    def check(name, found, within=None):
        values, tolerance = reference[name]["values"], reference[name]["tolerance"]
        for field, value in found.items():
            wanted = (values[within] if within else values)[field]
            # The smallest p-values would pass any absolute tolerance.
            slack = 0 if field.split("_")[-1] == "p" else tolerance["abs"]
            np.testing.assert_allclose(value, wanted, tolerance["rel"], slack, err_msg=field)

    return check


def values(result, *names):
    return {name: getattr(result, name).value for name in names}


@pytest.mark.parametrize("data", [*MODELS, DECILES])
def test_scores(results, agrees, data):
    result = results[data]
    found = values(result, "brier", "log_loss", "nagelkerke_recalibrated", "discrimination_slope")
    renamed = {
        "n": result.n,
        "events": result.n_cases,
        "brier_se": result.brier.se,
        "scaled_brier": result.brier_skill.value,
        "nagelkerke_as_given": result.nagelkerke.value,
    }
    agrees(f"scores.{data}", found | renamed)


@pytest.mark.parametrize("data", [*MODELS, DECILES])
def test_intercept_slope_and_their_tests(results, agrees, data):
    result = results[data]
    ratio, spiegelhalter = (
        result.test(method="likelihood-ratio"),
        result.test(method="spiegelhalter"),
    )
    found = {
        "in_the_large_se": result.in_the_large.se,
        "joint_intercept": result.intercept.value,
        "joint_intercept_se": result.intercept.se,
        "slope_se": result.slope.se,
        "lr_chi2": ratio.statistic,
        "lr_p": ratio.pvalue,
        "spiegelhalter_z": spiegelhalter.statistic,
        "spiegelhalter_p": spiegelhalter.pvalue,
        "expected": result.expected.value * result.n,
        "observed": result.observed.value * result.n,
        "e_over_o": 1 / result.observed_expected.value,
    }
    agrees(f"weak_calibration.{data}", values(result, "in_the_large", "slope") | found)


@pytest.mark.parametrize("data", [*MODELS, DECILES])
def test_hosmer_lemeshow(results, agrees, data):
    result = results[data]
    fitted = result.test(method="hosmer-lemeshow", fitted=True)
    found = {name: result.bins[name] for name in ("n", "observed", "expected")}
    tests = {"chi2": fitted.statistic, "df": fitted.df, "p": fitted.pvalue}
    external = {"p_df_bins": result.test(method="hosmer-lemeshow").pvalue}
    agrees(f"hosmer_lemeshow.{data}", found | tests | external)


@pytest.mark.parametrize("data", MODELS)
def test_distances_from_the_smooth_curve(results, agrees, data):
    agrees(f"ici.{data}", values(results[data], "ici", "e50", "e90", "emax"), "lowess_delta0")


@pytest.mark.parametrize("data", [*MODELS, DECILES])
def test_isotonic_decomposition(results, agrees, data):
    result, steps = results[data], results[data].isotonic
    parts = values(result, "brier", "miscalibration", "discrimination", "uncertainty")
    blocks = {"n": "n", "p_min": "lowest", "p_max": "highest", "rate": "rate"}
    agrees(f"corp.{data}", parts)
    agrees(f"corp.{data}", {field: steps[column] for field, column in blocks.items()}, "blocks")


def test_norms_by_decile_are_those_risks(results, reference_data):
    norms = {decile: (decile - 0.5) / 10 for decile in range(1, 11)}
    path = reference_data / "compas_general.csv"

    result = rv.calibration("recid", "decile_score", data=path, norms=norms)

    assert result.miscalibration == results[DECILES].miscalibration
    assert result.slope == results[DECILES].slope
    assert result.bins["lowest"].tolist() == list(norms)
