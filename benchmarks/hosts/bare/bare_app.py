"""The baseline for page speed: one slider and one Plotly chart, on Streamlit's default settings."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

waves = st.slider("Waves", 1, 100, 10)
x = np.linspace(0, 1, 100)
st.plotly_chart(go.Figure(go.Scatter(x=x, y=np.sin(waves * x))), key="chart")
