import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from mbrl_core.models.dynamics.latent import Gaussian
from mbrl_core.models.dynamics.latent_training import sequence_starts


@given(lengths=st.lists(st.integers(1, 9), min_size=1, max_size=6), wanted=st.integers(1, 12))
def test_no_sequence_crosses_a_reset_and_none_is_missed(lengths, wanted):
    is_first = np.concatenate([np.arange(length) == 0 for length in lengths])
    starts, length = sequence_starts(is_first, wanted)
    assert len(starts) == sum(max(each - length + 1, 0) for each in lengths) > 0
    assert not any(is_first[start + 1 : start + length].any() for start in starts)


def test_the_divergence_is_torchs():
    a, b = (Gaussian(*torch.rand(2, 5, 3, generator=torch.Generator().manual_seed(seed)) + 0.1) for seed in (0, 1))
    theirs = torch.distributions.kl_divergence(torch.distributions.Normal(*a), torch.distributions.Normal(*b))
    assert torch.allclose(a.kl_from(b), theirs.sum(-1), atol=1e-5)
