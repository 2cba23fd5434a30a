"""How a page evaluates on an environment, and reports its failure."""

import logging

from mbrl_core.experiments.shared.control.views import View
from mbrl_core.worlds.control.env_calls import EnvError

EVALUATION_EPISODES, EVALUATION_SEED = 4, 1000  # every curve, live or recorded, is evaluated on the same episodes


def reported(error: EnvError, view: View) -> str:
    """Visitors are told how the environment failed, and the host's log gets the traceback."""
    logging.getLogger(__name__).exception("%s failed", view.title)
    return f"This environment cannot be run. The {error.summary}. The host's log has the details."
