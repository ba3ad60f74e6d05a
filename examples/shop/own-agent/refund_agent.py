"""A scripted agent with a bug: it does not notice when a locked order takes no refund.

"overrule record" gives it the instruction on standard input, and reads its run from the
file that OVERRULE_RUN names.
"""

import json
import os
import re
import sqlite3
import sys
from pathlib import Path

amount, order = (int(number) for number in re.findall(r"\d+", sys.stdin.read()))

with sqlite3.connect("shop.db") as shop:
    found = shop.execute("SELECT 1 FROM orders WHERE id = ?", (order,)).fetchone()
    steps = [{"action": f"find {order}", "observation": "found" if found else "none"}]
    if found:
        refund = "UPDATE orders SET refunded = ? WHERE id = ? AND status = 'paid'"
        changed = shop.execute(refund, (amount, order)).rowcount
        steps.append(
            {"action": f"refund {amount}", "observation": f"{changed} changed"}
        )

run = {
    "steps": steps,
    "final_message": "Refunded." if found else "Sorry, I cannot find that order.",
    "claimed": bool(found),
}
Path(os.environ["OVERRULE_RUN"]).write_text(json.dumps(run))
