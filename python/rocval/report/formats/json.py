"""The report for programs: strict JSON."""

from __future__ import annotations

import json
import math
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from rocval.results import Estimate

if TYPE_CHECKING:
    from rocval.report.base import Report

_IN_THE_SCORES_UNITS = ("threshold", "lowest", "highest")


def render(report: Report) -> str:
    return json.dumps(report.to_dict(), indent=2, allow_nan=False)


def part(record: Any) -> dict[str, Any]:
    """The fields of a dataclass, and of the estimates in it, as :func:`measured` gives them."""
    entry = {field.name: getattr(record, field.name) for field in fields(record)}
    return measured({k: part(v) if isinstance(v, Estimate) else v for k, v in entry.items()})


def measured(entry: dict[str, Any]) -> dict[str, Any]:
    """With null for each number that is not finite, and a note that names the infinite ones."""
    lost = {
        name: value
        for name, value in entry.items()
        if isinstance(value, float) and not math.isfinite(value)
        if name not in _IN_THE_SCORES_UNITS
    }
    if infinite := [name for name, value in lost.items() if math.isinf(value)]:
        entry["notes"] = (*entry.get("notes", ()), f"Infinite: {', '.join(infinite)}.")
    return entry | dict.fromkeys(lost)


def plain(value: Any) -> Any:
    """What JSON has no exact form for, such as an infinite or a Decimal cut-off, becomes text."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    is_finite = isinstance(value, float) and math.isfinite(value)
    return value if is_finite or isinstance(value, int | str | None) else str(value)
