FROM python:3.13-slim

WORKDIR /src
COPY pyproject.toml requirements.lock README.md ./
COPY migrations migrations
COPY service service
RUN pip install --no-cache-dir -c requirements.lock .
RUN useradd --create-home --uid 1000 asknext && install -d -o asknext -m 0700 /data

# By number, so that Kubernetes can tell that it is not root.
USER 1000
WORKDIR /data
ENV ASKNEXT_DATA_DIR=/data ASKNEXT_HOST=0.0.0.0 ASKNEXT_PORT=8000
# Compiles the kernels into the user's cache. Another kind of CPU compiles them again at start.
RUN python -c "import asknext.server.serve"

VOLUME /data
EXPOSE 8000
ENTRYPOINT ["asknext"]
CMD ["serve"]
