"""Reader studies: several readers rate the same cases, under one modality or more."""

from rocval.readers.analysis import analyze
from rocval.readers.result import Analysis, Design
from rocval.readers.study import Study

__all__ = ["Analysis", "Design", "Study", "analyze"]
