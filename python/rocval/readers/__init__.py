"""Reader studies: several readers rate the same cases, under one modality or more."""

from rocval.readers.study import Study

__all__ = ["Study"]
