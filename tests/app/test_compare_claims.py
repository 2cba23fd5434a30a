"""Compare's seed is the first of many, so seeds 0 to 9 share most of their runs. Here the ten sets are separate.

The checks cannot spread the seeds themselves: the page quotes their evidence beside the runs that it is drawing.
"""

import pytest
from test_claims import CLAIMS, assert_stands, finish


@pytest.mark.parametrize("name", [name for name in CLAIMS if name.startswith("compare ")])
def test_the_claim_holds_on_separate_sets_of_seeds(name, request, record_property):
    claim, settings = CLAIMS[name]
    sets = range(10 if request.config.option.all_seeds or not claim.is_slow else 1)
    findings = {each: claim.check(settings.replace(seed=each * settings.seeds), finish) for each in sets}
    outcomes = {str(each): bool(finding.holds) for each, finding in findings.items()}
    record_property("claim", (f"{name}, on separate sets", claim.sentence, outcomes))
    assert_stands(findings)
