"""The manual's Python examples run: each page's `python` blocks, in order, as one script."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGES = [
    page
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    if "```python\n" in page.read_text("utf-8")
]


def test_the_pages_on_python_have_examples():
    assert {"python.md", "clusters.md"} <= {page.name for page in PAGES}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    Path("page.py").write_text("\n".join(blocks), "utf-8")
    subprocess.run([sys.executable, "page.py"], check=True)
