# Debian has no package of Vale.
FROM mambaorg/micromamba:2 AS vale
WORKDIR /tmp
RUN micromamba create --yes --no-deps --prefix ./vale --channel conda-forge vale=3.13

FROM python:3.13-slim

ARG DICTIONARIES="hunspell-de-de hunspell-es hunspell-fr"
RUN apt-get update \
    && apt-get install --yes --no-install-recommends asciidoctor git openssh-client tini $DICTIONARIES \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /data galley

COPY --from=vale /tmp/vale/bin/vale /usr/local/bin/
COPY . /source
# That file pins the production extra too. A constraint installs nothing by itself.
RUN pip install --no-cache-dir --constraint /source/requirements-dev.txt "/source[production]"

USER galley
WORKDIR /data
ENV GALLEY_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["tini", "--", "galley"]
CMD ["serve", "--host", "0.0.0.0"]
