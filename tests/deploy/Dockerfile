# Tools from Debian's packages, for a machine that reaches no image registry.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}

# Compose 2 is only unpacked, for the tests to copy out and run on the host.
RUN mkdir /etc/postgresql-common \
 && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.conf \
 && apt-get -qq update \
 && DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends \
      postgresql-17 prometheus >/dev/null \
 && cd /tmp \
 && apt-get -qq download docker-compose \
 && dpkg-deb --extract docker-compose_*.deb /opt/compose \
 && install --directory --owner=nobody /prometheus \
 && install --directory --owner=postgres /var/lib/postgresql/data

# The path of PostgreSQL's public image.
ENV PATH=/usr/lib/postgresql/17/bin:/usr/sbin:/usr/bin

# The user, folder and entry point of Prometheus's.
USER nobody
WORKDIR /prometheus
ENTRYPOINT ["prometheus"]
