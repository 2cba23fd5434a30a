"""How a policy learns inside a model. Apart from the learners, so that naming these does not load torch."""

METHODS = {"dreamer": "Gradients (Dreamer)", "mbpo": "Off-policy (MBPO)"}
ROLLOUT_LENGTH, LONGEST_ROLLOUT = 10, 200
IMAGINED_STEPS, MOST_IMAGINED_STEPS = 800, 100_000  # for each real one
