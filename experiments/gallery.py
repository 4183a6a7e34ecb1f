"""Run every experiment with its defaults, and write docs/gallery.md with its first figure.

python -m experiments.gallery [experiment ...]
"""

import io
import sys
from pathlib import Path

import yaml
from PIL import Image

import sim

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "gallery"
WIDTH = 820
"""In pixels. With few colours too, an image takes some 20 kB."""

INTRODUCTION = """\
# Gallery

Every experiment, with its first figure as the default command draws it. `make gallery` builds
this page from the experiment files.
"""


def draw(name: str) -> None:
    figure, png = sim.run(name).plot(), io.BytesIO()
    figure.savefig(png, dpi=WIDTH / min(figure.get_figwidth(), 9.5))
    image = Image.open(png).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
    image.save(IMAGES / f"{name}.png", optimize=True)


def section(path: Path) -> str:
    """An experiment file opens with its commands, what to see, and its question."""
    text = path.read_text(encoding="utf-8")
    commands, _, see = text.partition("\nquestion:")[0].partition("# See:")
    lines = [line[2:] for line in commands.splitlines() if line.startswith("# python")]
    question = yaml.safe_load(text)["question"]
    return (
        f"## {path.stem}\n\n**{question}**\n\n```text\n{chr(10).join(lines)}\n```\n\n"
        f"![{question}](gallery/{path.stem}.png)\n\n{' '.join(see.replace('#', '').split())}\n"
    )


def page() -> str:
    paths = sorted((ROOT / "conf" / "experiment").glob("*.yaml"))
    contents = " · ".join(f"[{path.stem}](#{path.stem})" for path in paths)
    return "\n".join([INTRODUCTION, f"{contents}\n", *map(section, paths)])


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    for name in sys.argv[1:] or sorted(path.stem for path in ROOT.glob("conf/experiment/*.yaml")):
        print(name, flush=True)
        draw(name)
    (ROOT / "docs" / "gallery.md").write_text(page(), encoding="utf-8")
