"""Judging a study's claims."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import pandas as pd

from ecology.plugins.papers import Claim, Finding
from ecology.studies.evidence import Evidence

REPRODUCED, NOT_REPRODUCED, NOT_EVALUATED = "reproduced", "not reproduced", "not evaluated"


@dataclass(frozen=True)
class Verdict:
    """A claim, what was found, and the `word` for it."""

    number: int
    claim: Claim
    findings: Sequence[Finding]
    word: str


def judge(claims: Sequence[Claim], evidence: Evidence, is_evaluated: bool) -> list[Verdict]:
    """Check each claim. One whose check decides nothing is not reproduced."""
    verdicts = []
    for number, claim in enumerate(claims, 1):
        findings = claim.check(evidence)
        tested = [finding.holds for finding in findings if finding.holds is not None]
        word = REPRODUCED if tested and all(tested) else NOT_REPRODUCED
        verdicts.append(Verdict(number, claim, findings, word if is_evaluated else NOT_EVALUATED))
    return verdicts


def claims_table(verdicts: Sequence[Verdict]) -> pd.DataFrame:
    """Return a row for each finding: `claims.csv`."""
    return pd.DataFrame(
        {"claim": v.number, "text": v.claim.text, "published": v.claim.published, "verdict": v.word}
        | asdict(finding)
        | ({"holds": None} if v.word == NOT_EVALUATED else {})
        for v in verdicts
        for finding in v.findings
    )


def figure(value: float) -> str:
    """Return a number to three digits or as a whole one, never with an exponent."""
    if math.isnan(value):
        return "undefined"
    if abs(value) >= 100 or value == round(value):
        return f"{value + 0:,.0f}"
    return f"{value:.{min(2 - math.floor(math.log10(abs(value))), 4)}f}"


def measured(finding: Finding) -> str:
    """Return a finding's figure, interval and p as text."""
    text = figure(finding.value)
    if not math.isnan(finding.low):
        text += f" [{figure(finding.low)}, {figure(finding.high)}]"
    if not math.isnan(finding.p):
        text += ", p < 0.001" if finding.p < 0.001 else f", p = {finding.p:.3f}"
    return text
