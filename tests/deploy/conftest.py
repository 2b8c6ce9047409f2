"""The fixtures of `.ci/deep compose`, which makes the images that they start from."""

import contextlib
import os

import pytest
from stack import COMPOSES, ROOT, Stack, run


@pytest.fixture(scope="session")
def images():
    """The variables that name the stack's images, which are removed at the end."""
    tools = f"isosign-deep:tools-{os.getpid()}"
    runtime = f"isosign-deep:runtime-{os.getpid()}"
    base = f"--build-arg=BASE_IMAGE={os.environ['ISOSIGN_BASE_IMAGE']}"
    run("docker", "build", "--force-rm", base, "--tag", tools, ROOT / "tests/deploy")
    yield {"POSTGRES_IMAGE": tools, "PROMETHEUS_IMAGE": tools, "ISOSIGN_IMAGE": runtime}
    run("docker", "rmi", "--force", tools, runtime)


def install_compose_2(image, folder):
    """Makes `folder` a DOCKER_CONFIG with Debian 13's plugin for `docker compose`."""
    container = run("docker", "create", image).strip()
    plugins = "/opt/compose/usr/libexec/docker/cli-plugins"
    run("docker", "cp", f"{container}:{plugins}", folder)
    run("docker", "rm", container)
    assert "version 2." in run("docker", "--config", folder, "compose", "version")


@pytest.fixture(scope="session")
def new_stack(images, tmp_path_factory):
    """Gives a stack after `deploy/up`, under the host's Compose or under Compose 2."""

    @contextlib.contextmanager
    def started(compose, *arguments):
        folder = tmp_path_factory.mktemp("clone")
        variables = images | {
            "COMPOSE_PROJECT_NAME": f"isosign-deep-{os.getpid()}-{folder.name}",
            "ISOSIGN_ALLOW_BROKEN": "true",  # Only those schemes invert in batches.
            "ISOSIGN_PORT": "0",
            "PROMETHEUS_PORT": "0",
        }
        if compose == "compose2":
            variables["DOCKER_CONFIG"] = str(tmp_path_factory.mktemp("docker"))
            install_compose_2(images["PROMETHEUS_IMAGE"], variables["DOCKER_CONFIG"])
        stack = Stack(folder, variables, arguments)
        try:
            stack.up()
            yield stack
        finally:
            print(stack.compose("--profile replicas logs --no-color --tail 30"))
            stack.compose("--profile replicas down --volumes")

    return started


@pytest.fixture(scope="session", params=COMPOSES)
def stack(request, new_stack):
    with new_stack(request.param) as stack:
        yield stack
