"""Makes every figure of the studies in reports/ again: `make studies`, or `python scripts/studies.py GAME...`.

It runs each `sh` block of a study. A picture `figures/GAME/NAME-PLOT.png` is then copied from the plots of the
command whose `--out` is `reports/runs/GAME/NAME`.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
REPORTS = ROOT / "reports"


def remake(study: Path) -> None:
    text = study.read_text("utf-8")
    for block in re.findall(r"^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        for line in block.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            if words:
                print(f"\n$ {shlex.join(words)}", flush=True)
                again = ["--overwrite"] if "--out" in words else []
                subprocess.run([sys.executable, "-m", *words, *again], cwd=ROOT, check=True)
    for game, name, plot in re.findall(r"\(figures/(\w+)/(\w+)-([\w-]+\.png)\)", text):
        picture = REPORTS / "figures" / game / f"{name}-{plot}"
        picture.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(REPORTS / "runs" / game / name / "plots" / plot, picture)


if __name__ == "__main__":
    for path in [REPORTS / f"{game}.md" for game in sys.argv[1:]] or sorted(REPORTS.glob("*.md")):
        remake(path)
