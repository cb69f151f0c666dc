import pytest
from scipy.stats import ttest_rel

from evolution import compare
from evolution.core.errors import InputError


def test_a_comparison_pairs_its_seeds_and_resumes(tmp_path):
    terms = {"game": "kuhn", "seeds": 3, "budget": 12_000}
    whole = compare(["sampling", "nash-memory"], out=tmp_path / "whole", **terms).figures
    by_seed = [method["by_seed"] for method in whole["methods"]]
    assert whole["pairs"][0]["p"] == pytest.approx(ttest_rel(*by_seed).pvalue)
    assert all(12_000 <= method["games"] < 15_000 for method in whole["methods"])

    def stop(what, done):
        if done > 0.4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compare(["sampling", "nash-memory"], out=tmp_path / "parts", progress=stop, **terms)
    assert compare(["sampling", "nash-memory"], out=tmp_path / "parts", **terms).figures["methods"] == whole["methods"]
    with pytest.raises(InputError, match="other terms"):
        compare(["sampling"], out=tmp_path / "parts", **terms)
