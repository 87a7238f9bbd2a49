"""Whatever a public function is given, the answer is a sound result or an InputError."""

import traceback
from fractions import Fraction
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import rocval as rv
from tests.failure import calls, public
from tests.failure.calls import CALLS, SUBJECTS
from tests.failure.oddities import ODD_COLUMNS, ODD_VALUES
from tests.failure.promises import answer, broken
from tests.failure.samples import Sample, samples

# Of the profile's examples. The other subjects get them all.
SHARE = {"figures": 0.08, "reports": 0.3, "fits": 0.4, "plans": 0.5}


@pytest.fixture(scope="module", autouse=True)
def _in_a_scratch_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("calls"))
        yield


def faults(name, arguments, changes):
    arguments = arguments | changes
    try:
        found = set(broken(answer(public.callables()[name], arguments), arguments))
    except Exception:
        found = {traceback.format_exc()}
    return [f"{name} with {changes!r}: {fault}" for fault in sorted(found)]


def search(subject, strategy, faults_of):
    # A sample is a few words already, so shrinking would only take time.
    @settings(
        max_examples=round(settings().max_examples * SHARE.get(subject, 1)), phases=[Phase.generate]
    )
    @given(strategy, st.integers(0, 2**32))
    def check(drawn, seed):
        random = Random(seed)
        found = [fault for name in SUBJECTS[subject] for fault in faults_of(name, drawn, random)]
        assert not found, "\n".join(found)

    check()


def test_the_registry_has_every_public_name():
    assert sorted(public.callables().keys() ^ CALLS.keys()) == [], "see calls.py"


@pytest.mark.parametrize("subject", SUBJECTS)
def test_ordinary_data_give_a_result(subject):
    for name, call in SUBJECTS[subject].items():
        arguments = call(Sample())
        assert not list(broken(public.called(public.callables()[name], arguments), arguments)), name


@pytest.mark.parametrize("subject", SUBJECTS)
def test_awkward_data_with_any_options(subject):
    def faults_of(name, sample, random):
        try:
            arguments = CALLS[name](sample)
        except rv.InputError:
            return []
        keywords = public.keywords(public.callables()[name])
        choices = [some for some in calls.options(sample) if some.keys() <= keywords.keys()]
        choices += 2 * [{key: random.choice(some)} for key, some in keywords.items() if some]
        chosen = random.sample(choices, min(len(choices), random.randrange(3)))
        return faults(name, arguments, {key: it for some in chosen for key, it in some.items()})

    search(subject, samples, faults_of)


@pytest.mark.parametrize("subject", SUBJECTS)
def test_an_argument_of_the_wrong_kind(subject):
    sample = Sample()
    usual = {name: call(sample) for name, call in SUBJECTS[subject].items()}

    def faults_of(name, value, random):
        keywords = sorted({*public.keywords(public.callables()[name]), *usual[name]} - {"self"})
        chosen = random.sample(keywords, min(len(keywords), 2))
        return [fault for key in chosen for fault in faults(name, usual[name], {key: value})]

    # A function given for a statistic or a method is the user's own, and so are its errors.
    values = st.sampled_from([value for value in ODD_VALUES if not callable(value)])
    # A bare object may serve as a label, and no result that holds one can equal its copy.
    columns = [it for it in ODD_COLUMNS if type(it) is not list or type(it[-1]) is not object]
    search(subject, values | st.sampled_from(columns), faults_of)


@given(samples.filter(lambda sample: "gaps" not in sample.scores))
def test_the_area_of_awkward_data_is_right_or_refused(sample):
    if (curve := answer(rv.roc, calls.rows(sample))) is None or sample.outcome == "one class":
        return
    weights = sample.given.get("count", sample.given.get("sample_weight", sample.y * 0 + 1))
    rows = list(zip(sample.y, sample.a.tolist(), map(Fraction, weights.tolist()), strict=True))
    pairs = [(u * v, (a > b) + (a >= b)) for x, a, u in rows if x for y, b, v in rows if not y]

    if area := answer(rv.Curve.auc, {"self": curve}):
        exact = sum(weight * won for weight, won in pairs) / sum(2 * weight for weight, _ in pairs)
        assert area.value == pytest.approx(float(exact), abs=1e-12)
