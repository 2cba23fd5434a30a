from hypothesis import HealthCheck, settings

# The first example compiles kernels, so no example has a deadline.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
