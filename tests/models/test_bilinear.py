import numpy as np

from mbrl_core.models.dynamics.bilinear import BilinearEnsemble
from mbrl_core.models.regression.ensemble import BootstrapEnsemble

X, FRESH = np.random.default_rng(0).normal(size=(2, 60, 4))


def products(x):
    return x[:, :2] * x[:, 2:]


def fitted(kind, members=2):
    return kind(members, steps=300, roughness=0.5).fit(X, products(X))


def test_products_are_learned_from_fewer_points_than_hidden_layers_need():
    plain, bilinear = (
        np.abs(fitted(kind).predict_members(FRESH)[0].mean(0) - products(FRESH)).mean()
        for kind in (BootstrapEnsemble, BilinearEnsemble)
    )
    assert bilinear < 0.7 * plain


def test_a_network_too_narrow_for_a_product_still_learns():
    model = BilinearEnsemble(2, hidden=1, steps=200).fit(X, X[:, :1])
    assert np.abs(model.predict_members(X)[0] - X[:, :1]).mean() < 0.8 * np.abs(X[:, 0] - X[:, 0].mean()).mean()


def test_a_lone_member_sees_all_the_data_and_grows_only_linearly_far_from_it():
    model = fitted(BilinearEnsemble, members=1)
    assert (model.counts == 1).all()
    near, far = (np.abs(model.predict_members(size * FRESH)[0]).max() for size in (1e3, 1e6))
    assert far < 2000 * near
