"""scripts/check-includes passes on this tree, and fails on planted includes."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
SEALED_STORE = "server/keystore/sealing/sealed_store.h"


def check(root):
    command = [ROOT / "scripts/check-includes", root]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stderr


def test_every_include_points_the_right_way():
    assert check(ROOT) == (0, "")


@pytest.mark.parametrize(
    "source, header, cause",
    [
        ("core/field/a.h", "core/curve/curve.h", "core/field may not include"),
        ("core/schemes/x/a.cc", "core/engine/engine.h", "may not include"),
        ("client/a.cc", "server/server.h", "may not include"),
        ("include/isosign/a.h", "core/base/bytes.h", "may not include"),
        ("examples/cpp/a.cc", "core/base/bytes.h", "may not include"),
        ("server/a.cc", "client/pem.h", "may not include compat/client/pem.h"),
        ("core/verify/a.cc", "grpcpp/grpcpp.h", "without gRPC"),
        ("api/a.cc", "isosign/v1/key_service.pb.h", "without gRPC"),
        ("server/keystore/sql/a.cc", SEALED_STORE, "may not include"),
        ("server/handlers/a.cc", SEALED_STORE, "may not include"),
        ("server/handlers/a.cc", "core/engine/engine.h", "may not include"),
        ("server/keystore/caching/a.cc", "grpcpp/alarm.h", "without gRPC"),
        ("server/audit/a.cc", "common/wire.h", "may not include"),
        ("common/a.cc", "grpcpp/grpcpp.h", "without gRPC"),
        ("core/base/a.h", "../curve/curve.h", "from the project's root"),
        ("core/new/a.h", "vector", "in no layer"),
    ],
)
def test_a_planted_include_is_found(tmp_path, source, header, cause):
    headers = ["core/base/bytes.h", "core/curve/curve.h", "core/engine/engine.h"]
    headers += ["common/wire.h", SEALED_STORE]
    for name in [*headers, "server/server.h", "compat/client/pem.h", source]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / source).write_text(f'#include "{header}"\n')
    code, errors = check(tmp_path)
    assert code == 1 and errors.startswith(source) and cause in errors
