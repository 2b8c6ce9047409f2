"""Reads files of known answers for signatures, in the format that NIST asks for."""

import re
from pathlib import Path
from typing import NamedTuple


class Record(NamedTuple):
    public_key: bytes
    message: bytes
    signature: bytes


def read_records(path: Path) -> list[Record]:
    """Reads a .rsp file in which `sm` is the signature followed by the message."""
    text = path.read_text("utf-8")

    def column(name: str) -> list[bytes]:
        values = re.findall(rf"^{name} = *(\S*)", text, re.MULTILINE)
        return [bytes.fromhex(value) for value in values]

    columns = zip(column("pk"), column("msg"), column("sm"), strict=True)
    records = [Record(pk, msg, sm.removesuffix(msg)) for pk, msg, sm in columns]
    if not records:
        raise ValueError("it holds no record with pk, msg and sm")
    return records


def write_signed_files(records: list[Record], folder: Path) -> None:
    """Makes a folder for `isosign-load --signed-files`."""
    folder.mkdir()
    for number, record in enumerate(records):
        (folder / f"{number}").write_bytes(record.message)
        (folder / f"{number}.pub").write_bytes(record.public_key)
        (folder / f"{number}.sig").write_bytes(record.signature)
