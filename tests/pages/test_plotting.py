import base64
import json

import numpy as np
import plotly.graph_objects as go
import plotly.io as pio

from mbrl_core.experiments.shared import figures
from pages.shell.plotting import _ReadyFigure


def unpacked(text):
    def array(thing):
        if "bdata" not in thing:
            return thing
        numbers = np.frombuffer(base64.b64decode(thing["bdata"]), thing["dtype"])
        return [None if np.isnan(each) else each for each in numbers.tolist()]

    return json.loads(text, object_hook=array)


def test_a_ready_figure_says_what_plotlys_own_would():
    x, y = np.arange(6)[::2], np.array([0.5, np.nan, 2], np.float32)
    traces = [figures.line(x, y, "a", figures.GREEN), figures.points([1], [2.5], "b", np.array([0.25]), text=["c"])]
    figure = {"data": traces, "layout": {"xaxis": figures.log_axis("Steps", [1, 100])}}
    assert unpacked(pio.to_json(_ReadyFigure(figure))) == unpacked(pio.to_json(go.Figure(figure)))
