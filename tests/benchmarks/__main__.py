"""`./run bench [NAME...]`: one Markdown table of tally beside its peers."""

import argparse
import compileall
import os
import sys
from pathlib import Path

from tests.benchmarks.harness import CORPORA, KINDS
from tests.benchmarks.table import HEADER, print_rows

NAMES = sorted(
    path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef rows(" in path.read_text("utf-8")
)

parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; all by default")
parser.add_argument("--corpora", default=os.environ.get(CORPORA), help="a folder of real text")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"no benchmark is named {unknown.pop()}")
files = [f"{kind}.txt" for kind in (*KINDS, "english50")]
if not arguments.corpora or not all(Path(arguments.corpora, name).is_file() for name in files):
    sys.exit(f"error: give --corpora a folder that holds {', '.join(files)}. See docs/speed.md.")
os.environ[CORPORA] = arguments.corpora

# An installed package comes compiled, as the peers do.
for package in ("tally", "tally_gui"):
    compileall.compile_dir(package, quiet=1)

print(HEADER, flush=True)
for name in arguments.names or NAMES:
    print_rows(name)
