# A machine that boots systemd, and has nothing of isosign.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get -qq update \
 && DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends \
      dbus openssl systemd >/dev/null
ENV container=docker
STOPSIGNAL SIGRTMIN+3
# systemd writes to the container's own cgroup, which Docker mounts read-only.
CMD umount --recursive /sys/fs/cgroup \
 && mount --types cgroup2 none /sys/fs/cgroup \
 && exec /usr/lib/systemd/systemd
