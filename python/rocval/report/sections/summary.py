"""What was found, in plain words and natural frequencies."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from rocval.errors import quoted
from rocval.report import statements
from rocval.report.document import Block, Bullets, Heading, Paragraph, Stressed
from rocval.report.figures import difference, label, percent
from rocval.report.sections import cells, subgroups

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport
    from rocval.report.parts import Rule, Split

_MOST_BINS = 5
_LONGEST_CUTOFF = 8
_END = 0.2
"""Without a cut-off, about this share at each end of the score is described."""


class _Share(NamedTuple):
    value: float
    low: float
    high: float

    def __bool__(self) -> bool:
        return math.isfinite(self.value)

    def rest(self) -> _Share:
        return _Share(1 - self.value, 1 - self.high, 1 - self.low)

    def out_of(self, among: int) -> str:
        return f"{round(among * self.value):,}"

    def bracket(self, among: int) -> str:
        if not (math.isfinite(self.low) and math.isfinite(self.high)):
            return ""
        low, high = round(among * self.low), round(among * self.high)
        # Rounding must not make an estimate look exact.
        if low == high:
            low, high = math.floor(among * self.low), math.ceil(among * self.high)
        return f" ({low:,} to {high:,})"


def _enough_for(*shares: _Share) -> int:
    """The least of 100, 1,000 ... people among whom none of these rounds to nobody or to all."""
    gaps = [min(share.value, 1 - share.value) for share in shares if 0 < share.value < 1]
    return int(10 ** max(2, math.ceil(-math.log10(min(gaps, default=1)) - 1e-9)))


def findings(report: ValidityReport) -> Iterator[Block]:
    teller = _Teller(report)
    yield Heading("What was found")
    yield Paragraph(teller.setting())
    yield Bullets([*teller.sentences(), *subgroups.sentences(report)], "finding")


class _Teller:
    def __init__(self, report: ValidityReport) -> None:
        self.report = report
        self.people = "people" if report.n_clusters is None else "observations"
        self.had = "had" if report.options.prevalence is None else "would have"
        self.estimates = {(f.name, f.score, f.threshold): f.estimate for f in report.findings}

    def share(self, name: str, score: str, threshold: Any = None) -> _Share:
        found = self.estimates.get((name, score, threshold))
        return _Share(*(found.value, found.low, found.high) if found else [math.nan] * 3)

    def setting(self) -> str:
        report, options = self.report, self.report.options
        said = [f"The outcome is that {statements.event(report)}."]
        if report.simulation:
            said.insert(0, "The data are simulated.")
        if len(report.rules) == 1 and len(report.rules[0].thresholds) == 1:
            [rule] = report.rules
            said.append(f"High risk means {_from(rule, rule.thresholds[0])}.")
        if any(choices := [r.choice for r in report.rules if r.thresholds and r.choice]):
            said.append(
                "A cut-off was chosen on these data, and the numbers at it "
                + (
                    "are those to expect on other people."
                    if all(choice.corrected for choice in choices)
                    else "may flatter the score."
                )
            )
        if report.cohort.has_sampling_weights:
            said.append("The numbers are for the population that the weights stand for.")
        if options.weight_clusters_equally:
            said.append("Each cluster counts once, however many observations it has.")
        if report.cohort.follow_up and report.cohort.follow_up.n_censored:
            said.append("The numbers are estimates, which allow for follow-up that ended early.")
        return " ".join([*said, f"Brackets hold {cells.interval_title(report)}s."])

    def sentences(self) -> Iterator[str | Stressed]:
        report = self.report
        groups = [self.groups(rule) for rule in report.rules]
        base_rate = self.share("base_rate", report.scores[0])
        # Rates that are read against each other are all out of the same number.
        among = _enough_for(base_rate, *(rate for each in groups for _, rate in each))
        if report.options.prevalence is not None:
            given = f"{base_rate.out_of(among)} of {among:,} {self.people} have the outcome"
            yield Stressed("Suppose, as was given, that ", given, ".")
        elif base_rate:
            yield self.rate(f"Of {among:,} {self.people} in all", base_rate, among)
        for rule, each in zip(report.rules, groups, strict=True):
            if len(report.rules) == 1:
                yield from self.in_full(rule, each, among)
            elif each or self.share("auc", rule.score):
                yield self.in_brief(rule, each, among)
        yield from self.difference()
        yield from self.stated_risks()

    def groups(self, rule: Rule) -> list[tuple[str, _Share]]:
        """Groups of people, the riskiest first, each with its rate of the outcome."""
        splits = [s for s in self.report.splits if s.score == rule.score]
        if len(rule.thresholds) > 1:
            groups = self.bins(rule)
        elif rule.thresholds:
            at = rule.score, rule.thresholds[0]
            groups = [
                ("rated high risk", self.share("ppv", *at)),
                ("rated low risk", self.share("npv", *at).rest()),
            ]
        elif dividing := [s for s in splits if s.high_risk > 0 and s.low_risk > 0]:
            groups = list(self.ends(rule, dividing))
        else:
            groups = []
        return [(who, rate) for who, rate in groups if rate]

    def ends(self, rule: Rule, splits: list[Split]) -> Iterator[tuple[str, _Share]]:
        top = min(splits, key=lambda split: abs(split.share_high_risk - _END))
        at, share = top.threshold, top.share_high_risk
        yield _end("riskiest", share, _from(rule, at), at), self.share("ppv", rule.score, at)
        bottom = min(splits, key=lambda split: abs(1 - split.share_high_risk - _END))
        at, share = bottom.threshold, 1 - bottom.share_high_risk
        rate = self.share("npv", rule.score, at).rest()
        yield _end("least risky", share, _short_of(rule, at), at), rate

    def bins(self, rule: Rule) -> list[tuple[str, _Share]]:
        rows = [row for bins in self.report.risk_bins for row in bins.rows()][::-1]
        return [
            (
                f"with {quoted(rule.score)} {row['bin']}",
                _Share(row["rate"], row["rate_low"], row["rate_high"]),
            )
            for row in (rows if len(rows) <= _MOST_BINS else [rows[0], rows[-1]])
        ]

    def rate(self, who: str, share: _Share, among: int, more: str = "") -> Stressed:
        found = f"{share.out_of(among)} {self.had} the outcome"
        return Stressed(f"{who}, ", found, f"{share.bracket(among)}{more}.")

    def in_full(
        self, rule: Rule, groups: list[tuple[str, _Share]], among: int
    ) -> Iterator[str | Stressed]:
        for split in self.report.splits if len(rule.thresholds) == 1 else ():
            for side, size in (("high", split.high_risk), ("low", split.low_risk)):
                if size == 0:
                    yield Stressed("", f"Nobody was rated {side} risk", ".")
        for who, rate in groups:
            yield self.rate(f"Of {among:,} {self.people} {who}", rate, among)
        if len(rule.thresholds) == 1:
            at = rule.score, rule.thresholds[0]
            flagged = self.share("sensitivity", *at), self.share("specificity", *at).rest()
            among = _enough_for(*flagged)
            for share, who in zip(flagged, ("had the outcome", "did not have it"), strict=True):
                if share:
                    found = f"{share.out_of(among)} had been rated high risk"
                    yield Stressed(f"Of {among:,} who {who}, ", found, f"{share.bracket(among)}.")
        if auc := self.share("auc", rule.score):
            among = _enough_for(auc)
            yield Stressed(
                f"Of {among:,} pairs, one with the outcome and one without, the score ",
                f"ranked {auc.out_of(among)} the right way round",
                f"{auc.bracket(among)}. Chance would give {among // 2:,}, and ties count half. "
                "This is the AUC: it does not say whether the ratings come true.",
            )

    def in_brief(self, rule: Rule, groups: list[tuple[str, _Share]], among: int) -> Stressed:
        has_one = len(rule.thresholds) == 1
        said = [
            "".join(self.rate(f"Of {among:,} {self.people} {who}", rate, among))
            for who, rate in groups
        ]
        if auc := self.share("auc", rule.score):
            pairs = _enough_for(auc)
            said.append(
                f"It ranked {auc.out_of(pairs)} of {pairs:,} pairs of a case and a control the "
                f"right way round{auc.bracket(pairs)}."
            )
        name = _from(rule, rule.thresholds[0]) if has_one else quoted(rule.score)
        return Stressed("", f"{name}.", f" {' '.join(said)}")

    def difference(self) -> Iterator[Stressed]:
        for found in self.report.comparisons if len(self.report.scores) == 2 else ():
            estimate = found.estimate
            if found.name == "auc" and math.isfinite(estimate.low):
                value, low, high = (
                    difference("auc", x) for x in (estimate.value, estimate.low, estimate.high)
                )
                is_open = estimate.low <= 0 <= estimate.high
                yield Stressed(
                    f"The AUC of {quoted(found.first)} minus that of {quoted(found.second)} is ",
                    value,
                    f" ({low} to {high}; {statements.p(found.pvalue)})"
                    + (", so these data do not show which ranks better." if is_open else "."),
                )

    def stated_risks(self) -> Iterator[Stressed]:
        for bins in self.report.calibration_bins:
            if ratio := self.share("observed_expected", bins.score):
                among = _enough_for(ratio) if ratio.value < 0.5 else 100
                risk = statements.risk(self.report, bins.score)
                yield Stressed(
                    f"For every {among:,} outcomes expected from {risk}, ",
                    f"{ratio.out_of(among)} happened",
                    f"{ratio.bracket(among)}.{self.misfit(bins.score)}",
                )

    def misfit(self, risk: str) -> str:
        """Risks can be right in total and wrong for most people."""
        alpha = 1 - self.report.options.confidence_level
        for test in self.report.tests:
            if (test.name, test.score) == ("calibration", risk) and test.pvalue < alpha:
                return f" Some risks were too high or too low ({statements.p(test.pvalue)})."
        return ""


def _from(rule: Rule, threshold: Any) -> str:
    onward = "above" if rule.direction == "higher" else "below"
    return f"{quoted(rule.score)} at {label(threshold)} or {onward}"


def _end(which: str, share: float, scores: str, threshold: Any) -> str:
    """An end of the sample. A cut-off with every digit of a float would only be in the way."""
    is_long = isinstance(threshold, float) and len(label(threshold)) > _LONGEST_CUTOFF
    return f"among the {which} {percent(share)}" + ("" if is_long else f" ({scores})")


def _short_of(rule: Rule, threshold: Any) -> str:
    before = "below" if rule.direction == "higher" else "above"
    return f"{quoted(rule.score)} {before} {label(threshold)}"
