"""Charts, as Streamlit shows them."""
