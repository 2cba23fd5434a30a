"""All that only Streamlit needs."""
