import numpy as np
import pytest

from benchmarks.dynamics.latent import widening
from mbrl_core.agents.control.pixel_training import UPDATES
from mbrl_core.experiments.latent.charts import baselines_compared, decoded_chart, sizes_compared, space_chart
from mbrl_core.experiments.latent.episodes import random_episode
from mbrl_core.experiments.latent.probes import probes_of
from mbrl_core.experiments.latent.run import BeliefRecording, SteerRecording, record_open_loop
from mbrl_core.experiments.latent.settings import LatentSettings
from mbrl_core.runtime.chunks import finished
from mbrl_core.worlds.control.pixel_pendulum import pixel_env


def test_the_shipped_belief_knows_the_velocity_and_its_predictions_beat_the_baselines():
    probes = probes_of(LatentSettings().model, "plain")
    assert probes.from_belief.explained > 0.9
    assert probes.from_frame.explained < 0.2
    assert probes.errors["open loop"][14] < 0.6 * min(probes.errors["last frame"][14], probes.errors["mean frame"][14])


def test_the_shipped_belief_widens_behind_the_screen_and_tightens_after():
    before, behind, after = widening(episodes=8)
    assert behind > 2 * max(before, after)


def test_steering_gives_the_model_and_the_real_system_the_same_torques():
    def last_frames(torque):
        tables = SteerRecording(LatentSettings(steered=(torque,) * 12)).window(0, 12).tables
        assert np.array_equal(tables["real"]["pixel"][:1024], random_episode("plain", 0).frames[8].ravel())
        return [tables[name]["pixel"][-1024:].astype(float) for name in ("real", "rollout")]

    (real, rollout), (other_real, _) = last_frames(2), last_frames(-2)
    assert np.abs(rollout - real).sum() < 0.5 * np.abs(rollout - other_real).sum()


def test_the_belief_counts_its_hidden_frames_and_every_episode_starts_near_rest():
    for seed in range(4):
        steps = BeliefRecording(LatentSettings(variant="screen", seed=seed)).tables["steps"]
        assert steps["hidden"].any()
        assert np.array_equal(steps["hiddenFor"], steps["hidden"] * (np.append(0, steps["hiddenFor"][:-1]) + 1))
    assert max(abs(pixel_env("plain").reset(seed=seed)[1]["state"][1]) for seed in range(100)) <= 1


def test_the_rollouts_are_measured_against_the_last_frame_seen():
    tables = finished(record_open_loop(LatentSettings(close=5))).tables
    real, rollouts = (
        tables["real"]["pixel"].reshape(81, 1, -1) / 255,
        tables["rollouts"]["pixel"].reshape(76, 3, -1) / 255,
    )
    frozen, rollout = (np.square(guess - real[5:]).sum(axis=2) for guess in (real[5], rollouts))
    assert tables["openLoop"]["frozen"] == pytest.approx(frozen[:, 0])
    assert tables["openLoop"]["rollouts"] == pytest.approx(rollout.mean(axis=1))


def test_a_version_1_link_says_that_the_models_have_improved():
    assert "improved" in LatentSettings().improved_since(1)
    assert not LatentSettings().improved_since(2)


def test_the_captions_follow_their_charts():
    assert sizes_compared([2, 8, 32], [0.2, 0.1, 0.15]).endswith(
        "8 numbers: 0.100, against 0.200 with 2 and 0.150 with 32."
    )
    assert sizes_compared([2, 8, 32], [0.2, 0.1, 0.05]).endswith("32 numbers: 0.050, against 0.200 with 2.")
    trained, untrained = (probes_of(LatentSettings(stage=stage).model, "plain") for stage in (UPDATES, 20))
    assert "at all 30 horizons" in baselines_compared(trained)
    assert "at none of these 30 horizons" in baselines_compared(untrained)


def test_a_point_past_the_last_is_ringed_and_drawn_as_the_last():
    model = LatentSettings().model
    probes = probes_of(model, "plain")
    assert space_chart(probes, "seen", "angle", 800).traces[1]["x"] == probes.views["seen"][0, -1]
    bars, drawn = decoded_chart(probes, model, 800).traces[1], np.zeros((32, 32))
    columns = (bars["x"] - 34.5).astype(int)
    drawn[31 - np.array(bars["base"]), columns] = [int(colour[-2:], 16) for colour in bars["marker"]["color"]]
    assert drawn.ravel() == pytest.approx(255 * probes.frames[-1], abs=3.5)
