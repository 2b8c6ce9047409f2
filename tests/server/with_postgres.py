"""Runs a test program with ISOSIGN_TEST_DATABASE set to a throw-away database.

Usage: with_postgres.py PROGRAM [ARGUMENT...], with tests/e2e in PYTHONPATH.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support.postgres_cluster import Cluster


def main():
    with tempfile.TemporaryDirectory(prefix="isosign-postgres-") as folder:
        cluster = Cluster(Path(folder))
        cluster.start()
        try:
            address = cluster.address(cluster.new_database())
            environment = {**os.environ, "ISOSIGN_TEST_DATABASE": address}
            return subprocess.run(sys.argv[1:], env=environment).returncode
        finally:
            cluster.stop()


if __name__ == "__main__":
    sys.exit(main())
