"""Fill in a labelling sheet of the made-up runs, from how each was made to go.

Usage: fill_sheet.py SHEET.csv
"""

import csv
import sys
from pathlib import Path

from support_runs import all_runs

sheet = Path(sys.argv[1])
succeeded = {run.id: run.succeeded for run in all_runs()}
with sheet.open(encoding="utf-8-sig", newline="") as file:
    reader = csv.DictReader(file)
    rows = [
        {**row, "label": "pass" if succeeded[row["run_id"]] else "fail"}
        for row in reader
    ]
    columns = reader.fieldnames or []
with sheet.open("w", encoding="utf-8", newline="") as file:
    writer = csv.DictWriter(file, columns)
    writer.writeheader()
    writer.writerows(rows)
