# The image that code runs in, under Docker or Podman. One of your own needs only python3, version 3.9 or later,
# and ipykernel for the teams that keep variables.
FROM python:3.13-slim

# The fonts are for chart labels in other scripts than Latin, Greek and Cyrillic.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl fonts-noto-core fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/*
RUN python3 -m pip install --no-cache-dir "pandas>=2.3" "matplotlib>=3.10" "openpyxl>=3.1.5" defusedxml lxml python-calamine xlrd ipykernel

# Each block is given a copy of this list of fonts, and so need not make its own.
ENV MPLCONFIGDIR=/opt/matplotlib
RUN python3 -c "import matplotlib.pyplot" && chmod -R a+rX /opt/matplotlib
