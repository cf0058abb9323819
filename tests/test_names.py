import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_public_type_name_has_two_meanings():
    names = Counter()
    for path in (
        path for root in ("firmware_py", "vision", "hardware") for path in (ROOT / root).rglob("*.py")
    ):
        for node in ast.parse(path.read_text()).body:
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else getattr(node, "name", "")
            names.update(re.findall(r"^[A-Z][a-z]\w*$", name))
    assert (names["Coup"], [name for name, count in names.items() if count > 1]) == (1, [])
