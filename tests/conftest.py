import os

from hypothesis import HealthCheck, settings

os.environ.setdefault("OMP_NUM_THREADS", "1")  # as in the app; the test processes already fill the cores

# The first example compiles kernels, so no example has a deadline.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all-seeds", action="store_true", help="try slow claims on ten seeds too, and print a table")


def pytest_terminal_summary(terminalreporter, config):
    """A row for each claim. The shipped seed comes first, and a seed on which the claim fails is in brackets."""
    if config.option.all_seeds:
        reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
        rows = [value for report in reports for key, value in report.user_properties if key == "claim"]
        for name, sentence, outcomes in sorted(rows, key=lambda row: row[0]):
            seeds = " ".join(seed if holds else f"({seed})" for seed, holds in outcomes.items())
            terminalreporter.line(f"| {name} | {sum(outcomes.values())}/{len(outcomes)} | {seeds} | {sentence} |")


def pytest_collection_modifyitems(items):
    """Each of two workers starts on one half of the list. With the long tests at both heads, they end together."""
    is_long = ["browser" in item.nodeid.split("/") or item.path.name == "test_own_game.py" for item in items]
    long = [item for item, each in zip(items, is_long, strict=True) if each]
    rest = [item for item, each in zip(items, is_long, strict=True) if not each]
    items[:] = long[: len(long) // 2] + rest[: len(rest) // 2] + long[len(long) // 2 :] + rest[len(rest) // 2 :]
