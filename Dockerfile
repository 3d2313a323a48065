# Footwork with its browser. compose.yaml runs it with PostgreSQL and two workers.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# bubblewrap confines the code that agents write. It needs the security options that compose.yaml gives.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        bubblewrap ca-certificates chromium fonts-liberation fonts-noto-cjk fonts-noto-color-emoji \
        libatomic1 python3-venv tini \
    && rm -rf /var/lib/apt/lists/*

ENV PATH=/opt/footwork/bin:$PATH
COPY requirements.txt /opt/
RUN python3 -m venv /opt/footwork && pip install --no-cache-dir --no-deps -r /opt/requirements.txt \
    && playwright --version

COPY . /tmp/source
RUN pip install --no-cache-dir --no-deps /tmp/source && rm -rf /tmp/source \
    && useradd --uid 10001 --create-home footwork \
    && install -d -o footwork -g footwork -m 700 /data

USER 10001
WORKDIR /home/footwork
ENV FOOTWORK_HOME=/data FOOTWORK_LOG_TO=stderr PYTHONUNBUFFERED=1
# Here, localhost is the container itself.
ENV OLLAMA_HOST=host.docker.internal
VOLUME /data
EXPOSE 8642
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import http.client, sys; chat = http.client.HTTPConnection('127.0.0.1', 8642, timeout=20); chat.request('GET', '/health'); sys.exit(chat.getresponse().status != 200)"]
# The browser leaves orphans, which an init must collect.
ENTRYPOINT ["tini", "--", "footwork"]
CMD ["--host", "0.0.0.0", "--no-open"]
