"""The manual's examples and the notebook work as they are written, and satisfy mypy."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import CHECKOUT, EXAMPLES, python
from PIL import Image

BLOCKS = [
    block
    for page in (CHECKOUT / "README.md", CHECKOUT / "docs" / "python.md")
    for block in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
]
HEAD = "import numpy as np\nimport raywright as rw\n"


@pytest.fixture(autouse=True)
def with_the_examples(in_an_empty_folder):
    shutil.copytree(EXAMPLES, "examples")


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_an_example_runs_with_no_warning(block):
    assert python(HEAD + block).stderr == ""


def test_mypy_takes_the_examples_and_refuses_a_wrong_keyword():
    for number, block in enumerate(BLOCKS):
        Path(f"right_{number}.py").write_text(HEAD + block)
    Path("wrong.py").write_text(HEAD + 'rw.sphere(raduis=1)\nrw.render("a.stl", material="stele")\n')
    done = subprocess.run([sys.executable, "-m", "mypy", *Path().glob("*.py")], capture_output=True, text=True)
    assert re.findall(r"^(\S+):(\d+): error", done.stdout, re.MULTILINE) == [("wrong.py", "3"), ("wrong.py", "4")], done.stdout


def test_the_notebook_makes_a_data_set():
    cells = json.loads((EXAMPLES / "dataset.ipynb").read_text())["cells"]
    python("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"), cwd="examples")
    views = json.loads(Path("examples/dataset/cameras.json").read_text())["views"]
    assert len(views) == 12 and all(np.asarray(Image.open(Path("examples/dataset", view["mask"]))).any() for view in views)
