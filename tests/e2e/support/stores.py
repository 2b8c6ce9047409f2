"""The two kinds of key store behind one interface, so that one suite tests both."""

import contextlib
import secrets
import sqlite3

from support.waiting import PATIENCE


def new_master_key():
    return secrets.token_bytes(32)


class Store:
    """A store, with a master key file of its own."""

    def __init__(self, folder, start_server, connect):
        folder.mkdir()
        self.folder, self.start_server, self.connect = folder, start_server, connect
        self.master_key_file = folder / "master.key"
        self.flags = ["--data-dir", folder, "--master-key-file", self.master_key_file]

    def start(self, *flags):
        """A client of a new server on this store."""
        return self.connect(self.start_server(*self.flags, *flags))

    def refusal(self):
        """Why a server will not start on this store."""
        server = self.start_server(*self.flags, wait=False)
        assert server.process.wait(PATIENCE) == 1, server.log_path.read_text()
        (line,) = server.events("start_failed")
        return line["message"]

    def master_keys(self):
        return list(map(bytes.fromhex, self.master_key_file.read_text().split()))

    def set_master_keys(self, *keys):
        draft = self.folder / "next.key"
        draft.touch(0o600)
        draft.write_text("".join(f"{key.hex()}\n" for key in keys))
        draft.rename(self.master_key_file)

    def rows(self):
        """All that the three tables hold."""
        tables = ["store", "keys", "key_versions"]
        return {table: sorted(self.sql(f"SELECT * FROM {table}")) for table in tables}


class SqliteStore(Store):
    def sql(self, statement, *values):
        path = self.folder / "keys.db"
        with contextlib.closing(sqlite3.connect(path, timeout=PATIENCE)) as connection:
            with connection:
                return connection.execute(statement, values).fetchall()

    def schema_version(self):
        return self.sql("PRAGMA user_version")[0][0]

    def set_schema_version(self, version):
        self.sql(f"PRAGMA user_version = {version}")

    def files(self):
        """The bytes that the store has on disk."""
        return b"".join(path.read_bytes() for path in self.folder.glob("keys.db*"))

    def snapshot(self):
        """Differs after any write."""
        return self.files()


class PostgresStore(Store):
    def __init__(self, cluster, database, *arguments):
        super().__init__(*arguments)
        self.cluster, self.database = cluster, database or cluster.new_database()
        self.flags += ["--database", cluster.address(self.database)]

    def sql(self, statement, *values):
        rows = self.cluster.sql(statement.replace("?", "%s"), values, self.database)
        return [
            tuple(bytes(cell) if isinstance(cell, memoryview) else cell for cell in row)
            for row in rows
        ]

    def schema_version(self):
        return self.sql("SELECT version FROM schema_version")[0][0]

    def set_schema_version(self, version):
        self.sql("UPDATE schema_version SET version = ?", version)

    def tables(self):
        query = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        return [table for (table,) in self.sql(query)]

    def files(self):
        """The tables' files and the write-ahead log."""
        self.sql("CHECKPOINT")
        data, query = self.cluster.folder / "data", "SELECT pg_relation_filepath(?)"
        paths = [data / self.sql(query, table)[0][0] for table in self.tables()]
        paths += data.glob("pg_wal/0*")
        return b"".join(path.read_bytes() for path in paths)

    def snapshot(self):
        # xmin names the transaction that wrote a row.
        return {
            table: sorted(self.sql(f"SELECT xmin::text, * FROM {table}"))
            for table in self.tables()
        }
