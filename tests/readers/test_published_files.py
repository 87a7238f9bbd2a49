"""Files and operating points as RJafroc has them."""

import numpy as np
import pytest

from rocval.readers import analyze, curves, read

METRICS = {
    **{name: name.lower() for name in ("AFROC", "wAFROC", "AFROC1", "wAFROC1")},
    **{"HrAuc": "inferred_roc", "HrSe": "sensitivity", "HrSp": "specificity"},
    **{"MaxLLF": "lesion_fraction", "MaxNLF": "false_marks_normal"},
    "MaxNLFAllCases": "false_marks",
    "auc": "auc",
}


def close(expected, entry):
    return pytest.approx(np.array(expected), **entry["tolerance"])


@pytest.mark.parametrize(
    "id_",
    [
        "native.jafroc_new_format_toy_froc",
        "native.jafroc_old_format_thompson",
        "native.vandyke_imrmc",
        "native.vandyke_lrc",
        "native.vandyke_mrmc_csv",
    ],
)
def test_native_files(reference_data, reference, id_):
    entry = reference[id_]
    study = read(reference_data / entry["data"])
    summary = study.to_dict()
    summary["n_non_lesion_marks"] = summary.get("n_false_marks")
    for name, expected in entry["values"].items():
        if name in METRICS:
            found = analyze(study, METRICS[name]).readers["value"]
            assert found.reshape(len(study.modalities), -1) == close(expected, entry), name
        elif isinstance(expected, list):
            assert list(map(str, summary[name])) == expected
        else:
            assert summary[name] == expected


def test_van_dyke_gives_one_answer_in_every_format(reference_data):
    names = ["vandyke.csv", "native/vandyke.imrmc", "native/vandyke.lrc", "native/vandyke_mrmc.csv"]
    first, *others = (analyze(read(reference_data / name)).test for name in names)
    for test in others:
        assert (test.statistic, test.pvalue, *test.df, test.estimate.low) == pytest.approx(
            (first.statistic, first.pvalue, *first.df, first.estimate.low), rel=1e-12
        )


@pytest.mark.parametrize("id_", ["points.zanca_m1_r1", "points.thompson_m1_r1"])
def test_free_response_points(reference_data, reference, id_):
    marks, truth = reference[id_]["data"].partition(":")[0].split(", ")
    study = read(reference_data / marks, truth_table=reference_data / truth)
    for kind, expected in reference[id_]["values"].items():
        found = curves(study.select(modalities=1, readers=1), kind.lower())
        assert np.array([found["x"], found["y"]]) == close(
            [expected["x"], expected["y"]], reference[id_]
        )


def test_lroc_points(reference_data, reference):
    entry, study = reference["lroc_points.hupse"], read(reference_data / "hupse_lroc.csv")
    for expected in entry["values"]["curves"]:
        found = curves(study.select(readers=expected["reader"]))
        assert np.array([found["x"], found["y"]]) == close(
            [expected["fpf"], expected["pcl"]], entry
        )
