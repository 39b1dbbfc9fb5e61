"""Tables and graphs as files."""

import io
import re
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import pandas as pd

from polscale_core.errors import PolScaleError

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?")


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that makes Excel keep accents. Text that looks like a formula gets an apostrophe."""
    safe = table.apply(
        lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(_as_text)
    )
    return str(safe.rename(columns=_as_text).to_csv(index=False, lineterminator="\r\n")).encode("utf-8-sig")


def _as_text(cell: Any) -> Any:
    return (
        f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
    )


def graphml_bytes(nodes: pd.DataFrame, edges: pd.DataFrame) -> bytes:
    import networkx

    network, nodes = networkx.Graph(), nodes.map(_without_controls)
    network.add_nodes_from((node["label"], node.dropna().to_dict()) for _, node in nodes.iterrows())
    network.add_weighted_edges_from(edges.itertuples(index=False), weight="similarity")
    stream = io.BytesIO()
    networkx.write_graphml(network, stream)
    return stream.getvalue()


def _without_controls(cell: Any) -> Any:
    """XML cannot hold them, and a line break pasted from Word is one."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", cell) if isinstance(cell, str) else cell


def write_file(path: Path, content: bytes | Callable[[IO[bytes]], None]) -> None:
    """Write beside `path` and then rename, so that a failure never destroys an earlier file."""
    is_device = path.exists() and not path.is_file() and not path.is_dir()
    target = path if is_device else path.resolve()
    draft = target if is_device else target.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as stream:
            content(stream) if callable(content) else stream.write(content)
        if not is_device:
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise PolScaleError(f"Could not write {path}: {error.strerror}. Choose another place.") from error
    finally:
        if not is_device and draft.exists():
            draft.unlink()
