FROM python:3.14-slim

# Hugging Face Spaces and many other hosts expect user 1000.
RUN useradd --create-home --uid 1000 explorer
WORKDIR /app
COPY requirements.txt .
# The CPU build goes first, since plain `torch` is several GB of CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir --no-deps --index-url "$TORCH_INDEX" "$(grep '^torch' requirements.txt)" \
    && pip install --no-cache-dir -r requirements.txt
COPY app.py deploy/health_check.py ./
COPY .streamlit .streamlit
COPY mbrl_core mbrl_core
COPY pages pages
RUN python -m compileall -q .

USER 1000
ENV HOME=/home/explorer \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_PORT=8501 \
    STREAMLIT_SERVER_HEADLESS=true
RUN python -m mbrl_core.experiments.warm_up

EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["python", "health_check.py"]
CMD ["streamlit", "run", "app.py"]
