"""PyIceberg's side of dev.firn.it.peer.PyIceberg. See Shell for the protocol."""

import json
import re
import sys
import traceback

import pyarrow
from pyiceberg.catalog import load_catalog
from pyiceberg.expressions import EqualTo
from pyiceberg.table import StaticTable


def cell(value, kind):
    if value is None:
        return None
    if pyarrow.types.is_map(kind):
        return {cell(key, kind.key_type): cell(item, kind.item_type) for key, item in value}
    if pyarrow.types.is_struct(kind):
        return {field.name: cell(value[field.name], field.type) for field in kind}
    if isinstance(value, list):
        return [cell(item, kind.value_type) for item in value]
    if isinstance(value, bytes):
        return value.hex().upper()
    if isinstance(value, bool):
        return str(value).lower()
    return format(value, "f") if pyarrow.types.is_decimal(kind) else str(value)


def load(catalog, name):
    if "folder" in catalog:
        return StaticTable.from_metadata("/".join([catalog["folder"], *name.split(".")]), catalog)
    return load_catalog("peer", **catalog).load_table(name)


def predicate(text):
    """PyIceberg's own syntax has no literal for bytes."""
    binary = re.fullmatch(r"(\w+) = X'(\w*)'", text)
    return EqualTo(binary[1], bytes.fromhex(binary[2])) if binary else text


def scan(request):
    table = load(request["catalog"], request["table"])
    rows = table.scan(row_filter=predicate(request["filter"])).to_arrow()
    return [[cell(row[field.name], field.type) for field in rows.schema] for row in rows.to_pylist()]


for line in sys.stdin:
    try:
        answer = {"rows": scan(json.loads(line))}
    except Exception as failure:
        traceback.print_exc()
        answer = {"error": repr(failure)}
    print(json.dumps(answer), flush=True)
