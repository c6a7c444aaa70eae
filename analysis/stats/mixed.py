"""A linear model of the raw values, as a cross-check on the rank tests.

Within subjects it is a mixed model, which also uses people who lack a value for some system.
"""

import warnings
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from analysis.stats.layout import Sample, basis_beyond, basis_of, nuisance_terms
from analysis.stats.ranks import Floats, Integers
from analysis.stats.results import CrossCheck, Design, Measure, ModelContrast

MAX_PARTICIPANTS = 5_000

MODELS = {
    "within": "Linear mixed model of system, period and task (participants as random intercepts)",
    "between": "Linear model of system and task",
}


def cross_check(
    measure: Measure, sample: Sample, systems: Sequence[str], design: Design
) -> CrossCheck:
    def failed(problem: str) -> CrossCheck:
        return CrossCheck(measure, MODELS[design], problem=problem)

    if len(sample.values) > MAX_PARTICIPANTS:
        return failed(f"The model is fitted for at most {MAX_PARTICIPANTS:,} participants.")
    people, used = np.nonzero(~np.isnan(sample.values))
    values, present = sample.values[people, used], np.unique(used)
    if len(present) < 2:
        return failed("There are too few values to fit the model.")

    cells = zip(people.tolist(), used.tolist(), strict=True)
    terms = nuisance_terms([[sample.layout[person][system] for person, system in cells]])
    wanted = [terms["task"], terms["period"]] if design == "within" else [terms["task"]]
    nuisance = basis_of(np.hstack([np.ones((len(values), 1)), *wanted]))
    dummies = (used[:, None] == present[1:]).astype(float)
    if basis_beyond(dummies, nuisance).shape[1] < dummies.shape[1]:
        return failed("The model cannot tell the systems apart from the periods and tasks.")

    fixed = np.hstack([dummies, nuisance * np.sqrt(len(values))])
    df = len(values) - fixed.shape[1] - (len(set(people)) - 1 if design == "within" else 0)
    if df < 2:
        return failed("There are too few values to fit the model.")
    scale = float(values.std())
    if scale <= 1e-12 * np.abs(values).max():
        return failed("The values do not vary, so the model cannot be fitted.")

    fit = _fit((values - values.mean()) / scale, fixed, people if design == "within" else None)
    if fit is None:
        return failed("The model did not converge, so it offers no cross-check.")
    names = [systems[s] for s in present]
    return CrossCheck(measure, MODELS[design], _contrasts(fit, names, scale, df))


def _fit(values: Floats, fixed: Floats, people: Integers | None) -> Any:
    # statsmodels takes a second to import, and only this needs it.
    from statsmodels.regression.linear_model import OLS
    from statsmodels.regression.mixed_linear_model import MixedLM

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Convergence is read from the result instead.
        try:
            model = OLS(values, fixed) if people is None else MixedLM(values, fixed, people)
            fit = model.fit()
            variances = np.diag(fit.cov_params())[: fixed.shape[1]]
        except (np.linalg.LinAlgError, ValueError):
            return None
    is_sound = getattr(fit, "converged", True) and fit.scale > 1e-8 and (variances > 0).all()
    return fit if is_sound else None


def _contrasts(fit: Any, names: Sequence[str], scale: float, df: int) -> tuple[ModelContrast, ...]:
    """Wald contrasts against t, since the normal that statsmodels uses is too bold for small n."""
    coding = np.eye(len(names), len(fit.params), k=-1)
    contrasts = []
    for a, b in combinations(range(len(names)), 2):
        weights = (coding[a] - coding[b])[: len(names) - 1]
        estimate = scale * float(weights @ fit.params[: len(weights)])
        covariance = fit.cov_params()[: len(weights), : len(weights)]
        error = scale * float(np.sqrt(weights @ covariance @ weights))
        margin = error * float(stdtrit(df, 0.975))
        p = 2 * float(stdtr(df, -abs(estimate) / error))
        ci = estimate - margin, estimate + margin
        contrasts.append(ModelContrast((names[a], names[b]), estimate, ci, p))
    return tuple(contrasts)
