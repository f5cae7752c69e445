"""A BridgeStan model bound to a fit, with its own log_lik or with terms derived from its source."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from ...errors import ModelError, mark_option
from ...fit import Fit
from ...stan_names import group_columns
from ..protocol import Density, Evaluation, Model
from .columns import TermColumns, collect_outcomes, label_terms
from .derivation import Derivation, analyze_program, build_derivation_error, convert_analysis_errors, derive_terms
from .diagnostics import build_notes, build_warnings, find_bounding_terms
from .draws import unconstrain_draws
from .hand_written import check_elpd, match_columns, sums_to_increments
from .increments import Analysis
from .outputs import OutputColumns, compute_variables, group_outputs, resolve_output_name, select_outputs
from .prediction import Predictor, build_predictor, get_outcome_kind
from .rewriting import prune_generated_quantities
from .runtime import Program, ProgramSource
from .sites import NO_LIKELIHOOD_MESSAGE


class StanModel(Model):
    """`names` selects outputs of the program or outcomes of its model block. `is_explicit` if the user chose them."""

    _outputs: OutputColumns | None = None
    _term_columns: TermColumns | None = None
    _predictor: Predictor | None = None
    outcome_kind: str | None = None

    def __init__(self, model: Any, fit: Fit, names: tuple[str, ...], *, is_explicit: bool = False) -> None:
        # Transformed data may draw random numbers from the constructor's seed.
        seed = model.seed if fit.seed is None else fit.seed
        self._program = Program(model.lib_path, model.data, seed, model if model.seed == seed else None)
        self.thread_safe = self._program.thread_safe
        self.draws = unconstrain_draws(self._program.model, fit)
        constrained = [fit.posterior[name][0, 0].ravel() for name in group_columns(model.param_names())]
        self.is_location = np.isin(self.draws[0, 0], np.concatenate(constrained))

        source: ProgramSource | None = getattr(model, "source", None)
        source = source and replace(source, seed=seed)
        stored_names = tuple(resolve_output_name(self._program, stored, self.draws[0, 0]) for stored in fit.log_lik)
        output_names = stored_names or names or ("log_lik",)
        self._outputs = select_outputs(self._program, output_names)
        if source is None and self._outputs is None:
            raise ModelError(
                f"The Stan model has no {', '.join(output_names)}, only {', '.join(group_outputs(self._program))}. "
                "Add it to generated quantities, or pass loomatch.stan_model(program, data), which derives it."
            )
        if self._outputs is not None:
            self.variables = self._outputs.variables
        if source is not None:
            self._bind_source(source, fit, output_names, names, is_explicit)

    @property
    def _flat_draws(self) -> Floats:
        return self.draws.reshape(-1, self.draws.shape[2])

    def _bind_source(
        self, source: ProgramSource, fit: Fit, output_names: tuple[str, ...], names: tuple[str, ...], is_explicit: bool
    ) -> None:
        analysis = derivation = None
        try:
            analysis = analyze_program(source)
            with suppress(ModelError):
                if code := prune_generated_quantities(analysis.blocks, output_names):
                    self._outputs = select_outputs(source.build_program(code), output_names) or self._outputs
            derivation = derive_terms(analysis, self._program, self._flat_draws)
        except ModelError as error:
            if self._outputs is None:
                raise build_derivation_error(str(error)) from error
        if self._outputs is not None and analysis is not None:
            self._bind_hand_written_log_lik(self._outputs, analysis, derivation, is_explicit)
        elif derivation is not None:
            self._bind_derived_terms(derivation, fit, names)
        if derivation is not None:
            with suppress(ModelError), convert_analysis_errors():
                self._flag_bounding_columns(derivation)
                if self._term_columns is not None:
                    self._predictor = build_predictor(derivation)
                    self.outcome_kind = get_outcome_kind(derivation.get_sites(self._term_columns.get_terms()))

    def _bind_derived_terms(self, derivation: Derivation, fit: Fit, names: tuple[str, ...]) -> None:
        selections = _select_terms(derivation, fit, names)
        terms = np.concatenate(selections)
        if reason := derivation.get_error_message(terms):
            outcome = next(site.name for site in derivation.get_sites(terms) if site.error_message)
            raise build_derivation_error(reason, outcome)
        self.variables = tuple(label_terms(derivation, selection) for selection in selections)
        if [stored.observations.size for stored in fit.log_lik] == [len(selection) for selection in selections]:
            self.variables = tuple(stored.observations for stored in fit.log_lik)
        self._term_columns = TermColumns(derivation.terms, terms, np.ones_like(terms), np.zeros(len(terms)))
        self.factorizes = not derivation.terms.is_conditional[terms].any()
        with convert_analysis_errors():
            self.outcomes = collect_outcomes(derivation, terms)
            self.notes, self.warnings = build_notes(derivation, terms), build_warnings(derivation, terms)

    def _bind_hand_written_log_lik(
        self, outputs: OutputColumns, analysis: Analysis, derivation: Derivation | None, is_explicit: bool
    ) -> None:
        self.variables = outputs.variables  # stanli may provide the outputs of the pruned program only
        columns, name = np.arange(len(outputs.output_indices)), ", ".join(item.name for item in outputs.variables)
        if derivation is not None:
            self._term_columns = match_columns(derivation, outputs.log_lik(derivation.terms.points, columns).values)
        if derivation is not None and (matched := self._term_columns) is not None:
            self.factorizes = not derivation.terms.is_conditional[matched.get_terms()].any()
            if offset := np.nansum(matched.offsets):
                self.notes = (f"{name} differs from the model block by constants, such as a Jacobian: {offset:+.4g}.",)
            elif (matched.sizes == 1).all():
                self.outcomes = collect_outcomes(derivation, matched.starts)
        elif not sums_to_increments(analysis, outputs.log_lik, columns, self._flat_draws):
            if derivation is not None and not is_explicit:
                check_elpd(derivation, outputs.log_lik, columns, self._flat_draws, name)
            self.factorizes = False
            self.notes = (f"{name} does not add up to the model block's likelihood, and is used as written.",)

    def _flag_bounding_columns(self, derivation: Derivation) -> None:
        matched = self._term_columns
        is_flagged = np.zeros(sum(variable.size for variable in self.variables), dtype=bool)
        for parameter, mask in find_bounding_terms(derivation).items():
            counts = np.cumulative_sum(mask, include_initial=True)
            is_bounding = True if matched is None else counts[matched.starts + matched.sizes] > counts[matched.starts]
            is_flagged |= is_bounding
            if np.any(is_bounding):
                self.warnings += (
                    f"The declared bound of {parameter} depends on the outcomes. Without the observations that set it, "
                    "the posterior has mass beyond the bound that no draw reaches, so their elpd is too high.",
                )
        self.bounding_columns = np.flatnonzero(is_flagged)

    @cached_property
    def constant_data(self) -> Mapping[str, NDArray[Any]]:
        data = json.loads(self._program.model.data or "{}")
        return {name: np.asarray(value) for name, value in data.items() if isinstance(value, list)}

    def log_prob(self, points: Floats) -> Evaluation:
        return self._program.log_prob(points)

    def gradient(self, points: Floats) -> Evaluation:
        return self._program.gradient(points)

    def log_lik(self, points: Floats, columns: Ints) -> Evaluation:
        matched, outputs = self._term_columns, self._outputs
        if matched and (
            outputs is None or matched.terms.is_small_subset(int(matched.sizes[columns].sum()), len(points))
        ):
            return matched.log_lik(points, columns)
        assert outputs is not None
        return outputs.log_lik(points, columns)

    def joint_log_lik(self, points: Floats, columns: Ints) -> Evaluation:
        if self._term_columns is not None:
            return self._term_columns.joint_log_lik(points, columns)
        if not self.factorizes and len(columns) > 1:
            raise ModelError(
                t"The terms of {self.variables[0].name} do not add up to the model block's likelihood, so their sum is "
                t"not the density of several observations. Write one term per group instead of using "
                t"{mark_option('groups')} or folds, or remove it from the program to derive the terms."
            )
        return super().joint_log_lik(points, columns)

    def exclude_columns(self, columns: Ints) -> Density | None:
        return self._term_columns.exclude_columns(columns) if self._term_columns else None

    def predict(self, points: Floats, columns: Ints, rng: np.random.Generator, count: int = 1) -> Evaluation:
        if self._predictor is None or self._term_columns is None:
            raise ModelError("The Stan program's log_lik is not made of terms that are derived from its model block.")
        prediction = self._predictor.predict_terms(points, self._term_columns.starts[columns], rng, count)
        if self.outcomes is None:
            raise ModelError("The outcome of each term of the Stan program's likelihood is not a known data value.")
        return prediction

    def constrain(self, points: Floats, names: Sequence[str], rng: np.random.Generator) -> Mapping[str, Floats]:
        return compute_variables(self._program, points, names, rng)


def _select_terms(derivation: Derivation, fit: Fit, names: tuple[str, ...]) -> list[Ints]:
    """Return the terms of each of `names`. By default, all the outcomes form one variable."""
    outcome_terms = derivation.outcome_terms
    if not outcome_terms:
        raise build_derivation_error(NO_LIKELIHOOD_MESSAGE)
    if names and all(name in outcome_terms for name in names):
        return [outcome_terms[name] for name in names]
    if len(fit.log_lik) == 1:  # the fit was made by a version of the program that had log_lik
        sizes = {len(terms): terms for terms in reversed(outcome_terms.values())}
        return [sizes.get(fit.log_lik[0].observations.size, derivation.observed_terms)]
    if names in ((), ("log_lik",)):
        return [derivation.observed_terms]
    raise ModelError(
        t"The Stan program has no output or outcome {', '.join(names)}. Pass {mark_option('var_name', ...)} with "
        t"one of its generated quantities, or with its outcomes: {', '.join(outcome_terms)}."
    )
