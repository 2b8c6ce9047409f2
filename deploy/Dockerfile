# Builds an image with isosignd, isosign and isosign-load. Run this from the
# repository's root:
#
#   docker build --file deploy/Dockerfile --tag isosign .
ARG BASE_IMAGE=debian:13-slim

FROM ${BASE_IMAGE} AS toolchain
WORKDIR /src
COPY scripts/install-packages scripts/
RUN scripts/install-packages build

FROM toolchain AS build
# The arithmetic has a layer of its own, which a change to the service reuses.
COPY CMakeLists.txt CMakePresets.json ./
COPY api api
COPY asm asm
COPY capi capi
COPY cmake cmake
COPY compat compat
COPY core core
COPY include include
RUN cmake --preset release -DISOSIGN_BUILD_SERVICE=OFF \
 && cmake --build --preset release --parallel "$(nproc)" -- -k 0

COPY proto proto
COPY common common
COPY client client
COPY server server
COPY loadtest loadtest
RUN cmake --preset release -DISOSIGN_BUILD_SERVICE=ON \
 && cmake --build --preset release --parallel "$(nproc)" -- -k 0

# The libraries' package names carry their versions, so they are looked up
# in the base image and not listed here.
RUN install --strip -D --target-directory=/out/bin \
      build/bin/isosignd build/bin/isosign build/bin/isosign-load \
 && ldd /out/bin/* | awk '$2 == "=>" { print $3 }' | xargs realpath | sort -u \
      | xargs dpkg-query --search | cut -d: -f1 | sort -u >/out/packages

FROM ${BASE_IMAGE} AS runtime
COPY --from=build /out/packages /usr/local/share/isosign/
RUN apt-get -qq update \
 && DEBIAN_FRONTEND=noninteractive xargs apt-get -qq install --no-install-recommends \
      </usr/local/share/isosign/packages >/dev/null \
 && apt-get clean \
 && rm -rf /var/lib/apt/lists/* \
 && install --directory --owner=65532 --group=65532 --mode=700 \
      /var/lib/isosign /var/log/isosign
COPY LICENSE /usr/local/share/isosign/
COPY --from=build /out/bin /usr/local/bin

# The user is a number, so that an orchestrator can see that it is not root.
USER 65532:65532
ENV ISOSIGN_DATA_DIR=/var/lib/isosign
EXPOSE 50051 9464
HEALTHCHECK --interval=5s --timeout=10s --start-period=20s \
  CMD ["isosign", "health", "--timeout", "5s"]
CMD ["isosignd"]
