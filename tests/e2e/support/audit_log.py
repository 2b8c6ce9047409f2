"""Reads an audit log."""

import json


def read_lines(path):
    """Fails unless the file is whole lines of JSON in printable ASCII."""
    *lines, rest = path.read_bytes().decode("ascii").split("\n")
    assert rest == "", "the last line is cut short"
    assert all(line.isprintable() for line in lines), "a line has a control character"
    return list(map(json.loads, lines))


class AuditLog:
    def __init__(self, folder):
        self.path, self.seen = folder / "audit.log", 0
        self.flags = ["--audit-log", self.path]

    def news(self):
        """The lines since the last look, without their times."""
        seen, lines = self.seen, read_lines(self.path)
        self.seen = len(lines)
        for line in lines:
            del line["time"]
        return lines[seen:]
