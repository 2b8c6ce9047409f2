"""A private PostgreSQL cluster, which listens only on a socket in its own folder."""

import contextlib
import os
import pwd
import signal
import subprocess
from pathlib import Path

import psycopg2
from support.waiting import PATIENCE, wait_for


def find_programs():
    """The folder of the newest server that Debian has installed."""
    found = list(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    assert found, "PostgreSQL's server is missing: run scripts/install-packages test"
    return max(found, key=lambda path: float(path.parts[-3])).parent


class Cluster:
    def __init__(self, folder, standby_of=None):
        self.folder, self.programs, self.databases = folder, find_programs(), 0
        self.options = {"cwd": folder, "env": {"PGDATA": str(folder / "data")}}
        # The cluster ends with the tests, however they end.
        self.under, self.user = ["setpriv", "--pdeathsig=QUIT"], -1
        # PostgreSQL will not run as root. Popen's `user` would fork: see Cli.run.
        if os.geteuid() == 0:
            self.user, group = pwd.getpwnam("nobody")[2:4]
            self.under += [f"--reuid={self.user}", f"--regid={group}", "--clear-groups"]
        self.own(folder)
        # English collation, as most databases have, is not the order of bytes.
        flags = """--username=isosign --auth=trust --no-sync --encoding=UTF8
            --locale=C.UTF-8 --locale-provider=icu --icu-locale=en"""
        command = [*self.under, self.programs / "initdb", *flags.split()]
        if standby_of:
            command = [*self.under, self.programs / "pg_basebackup", "-NR", "-cfast"]
            command += ["-D", folder / "data", "-d", standby_of.address("postgres")]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self.options)

    def own(self, folder):
        os.chown(folder, self.user, -1)

    def address(self, database):
        return f"host={self.folder} port=5432 user=isosign dbname={database}"

    def sql(self, statement, values=None, database="postgres"):
        with contextlib.closing(psycopg2.connect(self.address(database))) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(statement, values)
            return cursor.fetchall() if cursor.description else []

    def new_database(self):
        self.databases += 1
        self.sql(f"CREATE DATABASE store{self.databases}")
        return f"store{self.databases}"

    def start(self):
        # No test cuts the power, so it need not sync.
        command = [*self.under, self.programs / "postgres"]
        command += ["-F", "-h", "", "-k", self.folder, "-p", "5432"]
        self.process = subprocess.Popen(command, **self.options)
        wait_for(self.answers)

    def answers(self):
        assert self.process.poll() is None, "PostgreSQL did not start"
        try:
            return self.sql("SELECT 1")
        except psycopg2.OperationalError:
            return False

    def stop(self):
        """As in a crash: clients are cut off, and the next start recovers."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(PATIENCE)

    @contextlib.contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextlib.contextmanager
    def frozen(self):
        """As if the network dropped every packet: connections stay, and are silent."""

        def send(number):
            for pid in pids:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, number)

        rows = self.sql("SELECT pid FROM pg_stat_activity WHERE datname LIKE 'store%'")
        pids = [self.process.pid, *(pid for (pid,) in rows)]
        send(signal.SIGSTOP)
        try:
            yield
        finally:
            send(signal.SIGCONT)
