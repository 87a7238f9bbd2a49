"""An option has one name, default and place wherever it appears, and results answer alike."""

import inspect
from functools import cache

import pytest

import rocval as rv
from tests.failure import public
from tests.failure.calls import SUBJECTS
from tests.failure.promises import answer
from tests.failure.samples import Sample

SIGNATURES = {name: inspect.signature(it).parameters for name, it in public.callables().items()}
CALLS = {
    name: call
    for subject, calls in SUBJECTS.items()
    if subject != "figures"
    for name, call in calls.items()
}
# In their order. None leaves the choice to the method or the data.
DEFAULTS = {
    "method": ["auto"],
    "alternative": ["two-sided"],
    "margin": [None],
    "alpha": [0.05],
    "confidence_level": [0.95],
    "n_resamples": [9999, None],
    "rng": [None],
    "stratify": [None],
    "progress": [True],
    "executor": [None],
}
# These have no method that chooses among others.
OWN_METHODS = {"readers.analyze": "or", "RoeMetz.run": "or", "Curve.fit": None}
# As in scipy.stats.bootstrap, the draws follow what is drawn.
BY_POSITION = ("bootstrap", "HorizonCurve.bootstrap", "simulate.sample", "RoeMetz.sample")


@pytest.fixture(autouse=True, scope="module")
def in_a_spare_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("agreement"))
        yield


def taking(option):
    return [name for name in CALLS if option in public.keywords(public.callables()[name])]


@cache
def arguments(name):
    return CALLS[name](Sample())


def result(name, **changes):
    return answer(public.callables()[name], arguments(name) | changes)


@pytest.mark.parametrize("option", DEFAULTS)
def test_an_option_has_one_default_and_is_given_by_keyword(option):
    for name, parameters in SIGNATURES.items():
        if (found := parameters.get(option)) is not None:
            own = [OWN_METHODS[name]] if option == "method" and name in OWN_METHODS else None
            assert found.default in (own or DEFAULTS[option]), name
            is_of_draws = name in BY_POSITION and option in ("n_resamples", "rng")
            assert is_of_draws or found.kind is found.KEYWORD_ONLY, name


def test_options_come_in_one_order():
    for name, parameters in SIGNATURES.items():
        named = [it.name for it in parameters.values() if it.kind is it.KEYWORD_ONLY]
        shared = [it for it in named if it in DEFAULTS]
        assert shared == [it for it in DEFAULTS if it in named], name


@pytest.mark.parametrize(
    ("option", "companion"),
    [("n_resamples", "rng"), ("n_resamples", "progress"), ("margin", "alternative")],
)
def test_options_that_belong_together_come_together(option, companion):
    assert set(taking(option)) <= set(taking(companion))


def test_data_keywords_go_by_one_name():
    for name in taking("nan_policy"):
        rest = list(SIGNATURES[name])[-1]
        assert rest == ("data_options" if name in taking("count") else "study_options"), name


@pytest.mark.parametrize("name", CALLS)
def test_a_result_has_notes_and_gives_them_in_its_dict(name):
    found = result(name)
    is_given = public.callables()[name] is type(found) and name != "ConfusionTable"
    if public.is_result(found) and hasattr(found, "to_dict") and not is_given:
        assert isinstance(found.notes, tuple)
        assert isinstance(found, rv.Table) or {*found.notes} <= {*found.to_dict()["notes"]}


@pytest.mark.parametrize("name", taking("confidence_level"))
def test_the_confidence_level_reaches_the_result(name):
    assert result(name, confidence_level=0.5) not in (None, result(name))


@pytest.mark.parametrize("name", sorted(set(taking("alternative")) - set(taking("alpha"))))
def test_a_one_sided_test_says_so(name):
    needs_margin = name in ("compare_many", "reclassification")
    found = result(name, alternative="greater")
    assert found is None if needs_margin else "One-sided: the alternative is" in repr(found)


def test_whatever_is_made_of_binned_curves_says_so():
    first, second = (
        rv.Curve.from_counts(cases, [40, 30, 20, 9, 3]).binned([2, 3, 4])
        for cases in ([3, 9, 20, 30, 40], [9, 12, 20, 25, 30])
    )
    [note] = first.notes
    for found in (
        rv.compare_independent(first, second),
        rv.compare_independent(first, second, model="binormal"),
        rv.compare_many([first, second]),
        rv.power.auc(pilot=first, power=0.8, method="wald"),
    ):
        assert found.notes.count(note) == 1
