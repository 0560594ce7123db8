FROM python:3.11-slim

# LightGBM needs OpenMP.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*

# PyPI's torch brings gigabytes of CUDA. Name another of PyTorch's indexes here to train on a GPU.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt /source/
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" --constraint /source/constraints.txt torch

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[servers]' \
    && useradd --create-home headword \
    && install --directory --owner headword --mode 700 /state

USER headword
ENV HEADWORD_HOME=/state
EXPOSE 8000
ENTRYPOINT ["headword"]
CMD ["serve", "--host", "0.0.0.0"]
