"""Print 1,200 made-up runs of an agent that adds badly. The first 500 have a label."""

import json
import random

draw = random.Random(1).random
SLIPS = [1] * 10 + [2] * 5 + [9] * 5 + [10] * 17 + [100] * 12 + [90]

for i in range(1200):
    a, b = 100 + int(600 * draw()), 100 + int(600 * draw())
    right = draw() < 0.45
    answer = a + b + (0 if right else SLIPS[int(len(SLIPS) * draw())])
    sure = draw() < (0.95 if right else 0.6)
    written = f"{answer:,}" if draw() < 0.3 else str(answer)
    run = {
        "run_id": f"r{i}",
        "task_id": f"t{i}",
        "instruction": f"Add {a} and {b}",
        "steps": [{"action": f"write {answer}"}],
        "final_message": f"It is {written}." if sure else f"Perhaps {written}.",
        "claimed": sure,
        "gt_success": right if i < 500 else None,
    }
    print(json.dumps(run))
