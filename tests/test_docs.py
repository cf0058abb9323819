import doctest
import re
from pathlib import Path

import pytest

from scripts import state_diagrams
from smartshoe.config import load_config
from smartshoe.table.alerts import CATALOGUE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_python_example_runs():
    result = doctest.testfile(str(ROOT / "docs/reference/interfaces.md"), module_relative=False)
    assert (result.failed, result.attempted > 0) == (0, True)


def test_the_example_configuration_loads(tmp_path):
    example = re.search(
        r"```toml\n(.*?)```", (ROOT / "docs/install/configuration.md").read_text(), re.DOTALL
    )[1]
    (tmp_path / "shoe.toml").write_text(example)
    assert load_config(tmp_path / "shoe.toml").money.tie_pays == 9


def test_the_supervisors_page_is_the_catalogue():
    page = (ROOT / "docs/operate/alerts.md").read_text()
    for kind, entry in CATALOGUE.items():
        who = entry.clearer.replace("nobody", "its remedy")
        assert (
            f"| {entry.title} | `{kind}` | {'yes' if entry.stops else 'no'} | {who} | {entry.advice} |"
            in page
        )


def test_the_state_diagrams_are_the_trackers_tables():
    page = state_diagrams.PAGE.read_text()
    assert state_diagrams.redrawn(page) == page, "Run: python -m scripts.state_diagrams"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target if target else page).read_text())
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
