"""The talk's claims. It gives no scores, so only directions are checked."""

from collections.abc import Sequence

import numpy as np

from ecology import Claim, Evidence, Finding
from ecology_studies.checks import at_least, corrected, greater, normality
from ecology_studies.explorers.model import ROLES
from ecology_studies.explorers.settings import EVOLVED, SPECIALISED, UNSPECIALISED


def levels_of(data: Evidence) -> list[int]:
    return sorted({data.settings(treatment)["level"] for treatment in data.treatments})


def best_group(data: Evidence, groups: Sequence[str], level: int) -> str:
    """Return the hand-made group that did best in the pilot missions, which no check uses."""
    pilots = data.pilots
    assert pilots is not None
    return max(groups, key=lambda g: np.nanmean(pilots.values(f"pilot-{g}-{level}", "score")))


def of_top_run(data: Evidence, level: int, result: str) -> float:
    """Return a result of the collective run with the highest score."""
    treatment = f"collective-{level}"
    return data.values(treatment, result)[np.nanargmax(data.values(treatment, "score"))]


def _beats(data: Evidence, level: int, group: str, other: str) -> Finding:
    scores = (data.values(f"{name}-{level}", "score") for name in (group, other))
    return greater(f"Level {level}: {group} - {other}", *scores)


def _specialists_win(data: Evidence, least: int) -> list[Finding]:
    tests = [
        _beats(data, level, *(best_group(data, g, level) for g in (SPECIALISED, UNSPECIALISED)))
        for level in levels_of(data)
    ]
    return at_least(least, "Levels at which the specialised group wins", corrected(tests))


def _collective_wins(data: Evidence) -> list[Finding]:
    conventional, collective = (
        np.mean([data.values(f"{group}-{level}", "score") for level in levels_of(data)], axis=0)
        for group in EVOLVED
    )
    return [greater("Score over all levels, collective - conventional", collective, conventional)]


def _collective_always_wins(data: Evidence) -> list[Finding]:
    tests = [_beats(data, level, "collective", "conventional") for level in levels_of(data)]
    return at_least(len(tests), "Levels at which collective evolution wins", tests)


def _top_runs_specialise(data: Evidence) -> list[Finding]:
    runs = [
        Finding(
            f"Level {level}: share of explorers in the commonest role",
            bool(of_top_run(data, level, "specialised")),
            1,
            max(of_top_run(data, level, role) for role in SPECIALISED),
        )
        for level in levels_of(data)
    ]
    return at_least(8, "Top runs that are specialised", runs)


def _top_runs_resemble(data: Evidence) -> list[Finding]:
    runs = []
    for level in levels_of(data):
        best, role = best_group(data, SPECIALISED, level), of_top_run(data, level, "commonest_role")
        found = "none" if np.isnan(role) else ROLES[int(role)]
        about, note = f"Level {level}: share of {best}", f"commonest role: {found}"
        runs.append(Finding(about, found == best, 1, of_top_run(data, level, best), note=note))
    return at_least(8, "Top runs whose commonest role is that of the best hand-made group", runs)


def _scores_are_normal(data: Evidence) -> list[Finding]:
    tests = [normality(name, data.values(name, "score")) for name in data.treatments]
    tests = corrected(tests, holds_if_significant=False)
    total, *shown = at_least(len(tests), "Treatments that pass for normal", tests)
    return [total, *(found for found, test in zip(shown, tests, strict=True) if not test.holds)]


_ONE_ACTION = "Only Evaluate scores under our rules, which alone may favour its specialists."

CLAIMS = [
    Claim(
        "Specialisation helps in some environments",
        "a significant t test",
        "The best specialised group beats the best unspecialised one at a level or more (Holm).",
        lambda data: _specialists_win(data, 1),
        _ONE_ACTION,
    ),
    Claim(
        "It helps across a range of environments",
        "none",
        "The same test passes at three levels or more.",
        lambda data: _specialists_win(data, 3),
        _ONE_ACTION,
    ),
    Claim(
        "Collective evolution beats conventional",
        "a significant t test",
        "Its score, averaged over the levels, is higher.",
        _collective_wins,
    ),
    Claim(
        "It does so in every environment",
        "all 10",
        "Its score is higher at each level.",
        _collective_always_wins,
    ),
    Claim(
        "The best evolved groups are specialised",
        "most agents in one role",
        "At 8 levels or more, over half the explorers of the top collective run share a role.",
        _top_runs_specialise,
    ),
    Claim(
        "They resemble the best hand-made group",
        "none",
        "At 8 levels or more, that run's commonest role is the best specialised group's main type.",
        _top_runs_resemble,
        "Generalists have no role, and may outnumber every role.",
    ),
    Claim(
        "Scores are normally distributed",
        "a Kolmogorov-Smirnov test",
        "Lilliefors's form of that test rejects normality for no group at any level (Holm).",
        _scores_are_normal,
        "With 20 replicates and 80 tests, only a gross departure can be found.",
    ),
]
