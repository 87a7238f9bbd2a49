"""Smooth ROC curves: fitted to data, given by their parameters, and compared."""

from rocval.fits.comparison import FittedComparison
from rocval.fits.fit import Fit
from rocval.fits.given import ModelCurve

__all__ = ["Fit", "FittedComparison", "ModelCurve"]
