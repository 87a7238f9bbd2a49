"""What a score adds to covariates, and what each later score adds to the first."""

from __future__ import annotations

from math import nan
from typing import TYPE_CHECKING

from rocval.association import covariates, odds, scores
from rocval.errors import InputError
from rocval.inputs.hypotheses import ANY_DIFFERENCE
from rocval.report.parts import Addition

if TYPE_CHECKING:
    from rocval._core.association import Predictor
    from rocval.report.analysis.binary import Binary
    from rocval.report.analysis.request import Plan
    from rocval.report.analysis.sheet import Sheet


def describe(sheet: Sheet, plan: Plan, study: Binary) -> None:
    names, adjusted_for = list(plan.scores), tuple(str(c.name) for c in plan.covariates)
    # A covariate that cannot be read is bad input. A model that cannot be fitted is a finding.
    others = [covariates.as_term(c, study.sample.extra[c.argument]) for c in plan.covariates]

    def term(index: int) -> tuple[Predictor, list[str]]:
        numbers = scores.as_numbers(study.rows[index][1], study.curves[index].scale)
        return (study.sample.scores[index].name, numbers, ()), [names[index]]

    def fit(index: int, earlier: list[int]) -> Addition:
        beyond = (*(names[i] for i in earlier), *adjusted_for)
        asked, notes = ("auto", ANY_DIFFERENCE, plan.level), scores.notes(study.curves[index].scale)
        try:
            terms = [*others, *map(term, [*earlier, index])]
            found = odds.fit_terms(study.rows[0], terms, beyond, asked, notes)
        except InputError as reason:
            unknown = sheet.undefined(reason)
            return Addition(names[index], beyond, unknown, unknown, nan, None, nan, unknown.method)
        test = found.test
        numbers = test.statistic, test.df, test.pvalue
        return Addition(names[index], beyond, found.per_point, found.per_sd, *numbers, test.method)

    for index, score in enumerate(names if others else ()):
        adjusted = fit(index, [])
        sheet.additions.append(adjusted)
        sheet.find("adjusted_odds_ratio", score, adjusted.per_point)
        sheet.find("adjusted_odds_ratio_per_sd", score, adjusted.per_sd)
    sheet.additions.extend(fit(index, [0]) for index in range(1, len(names)))
