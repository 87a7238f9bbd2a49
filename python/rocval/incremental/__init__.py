"""Incremental validity: what a score adds to what was known without it."""

from rocval.incremental.added import added_value
from rocval.incremental.benefit import net_benefit
from rocval.incremental.moves import (
    Improvement,
    NetReclassification,
    Reclassification,
    reclassification,
)

__all__ = [
    "Improvement",
    "NetReclassification",
    "Reclassification",
    "added_value",
    "net_benefit",
    "reclassification",
]
