"""What can be asked. A new kind of part is one more line here."""

from typing import Any

from exercises.parts import (
    by_hand,
    choice,
    estimate,
    estimator,
    identifiability,
    information,
    likelihoods,
    plain,
    plug_in,
    population,
)
from exercises.parts.part import Part

KINDS: dict[str, type[Part[Any]]] = {
    "likelihood": likelihoods.LikelihoodFormula,
    "log-likelihood": likelihoods.LogLikelihood,
    "score": likelihoods.Score,
    "estimator": estimator.Estimator,
    "estimate": estimate.Estimate,
    "likelihood-value": estimate.LikelihoodValue,
    "maximize": by_hand.ByHand,
    "identifiable": identifiability.Identifiable,
    "nuisance": choice.Nuisance,
    "plug-in": plug_in.PlugIn,
    "population-log-likelihood": population.PopulationLogLikelihood,
    "population-maximizer": population.PopulationMaximizer,
    "kl-divergence": population.KLDivergence,
    "fisher-information": information.FisherInformation,
    "formula": plain.PlainFormula,
    "number": plain.PlainNumber,
    "choice": choice.Choice,
}
