FROM python:3.11-slim
RUN pip install --no-cache-dir uv && useradd --create-home shelftalk && install -d -o shelftalk /store /home/shelftalk/.cache
WORKDIR /app
COPY pyproject.toml uv.lock README.md LICENSE ./
RUN uv sync --locked --no-cache --no-dev --no-install-project
COPY src src
RUN uv sync --locked --no-cache --no-dev --no-editable
ENV PATH=/app/.venv/bin:$PATH
USER shelftalk
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["shelftalk"]
CMD ["serve", "--host", "0.0.0.0"]
