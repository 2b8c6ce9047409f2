# Tools from Debian's packages, for a machine that reaches no image registry.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}

# Compose 2 is only unpacked, for the tests to copy out and run on the host.
RUN apt-get -qq update \
 && DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends \
      prometheus >/dev/null \
 && cd /tmp \
 && apt-get -qq download docker-compose \
 && dpkg-deb --extract docker-compose_*.deb /opt/compose \
 && install --directory --owner=nobody /prometheus

# The user, folder and entry point of Prometheus's public image.
USER nobody
WORKDIR /prometheus
ENTRYPOINT ["prometheus"]
