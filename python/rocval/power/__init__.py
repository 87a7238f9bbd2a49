"""Planning a study: its power, its size or the difference that it can detect."""

from rocval.power.plan import Plan
from rocval.power.reader_study import ReaderComponents, ReaderConjecture, ReaderPlan, readers

__all__ = ["Plan", "ReaderComponents", "ReaderConjecture", "ReaderPlan", "readers"]
