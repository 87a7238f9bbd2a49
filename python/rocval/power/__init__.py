"""Planning a study: its power, its size or the difference that it can detect."""

from rocval.power.plan import Plan

__all__ = ["Plan"]
