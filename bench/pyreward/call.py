"""Prints the seconds that one call of Reward takes, and how many rewards were wrong."""

import sys
import time

import overrule

study, count, jobs, saved = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4]

# Each rollout has about 4 kB, and the even ones pass.
work = "I fill in the next page of the profile form. " * 90
prompts = [[{"role": "user", "content": f"Fill in form {n}"}] for n in range(count)]
completions = [
    [{"role": "assistant", "content": work + [saved, "An error"][n % 2]}]
    for n in range(count)
]

with overrule.Reward(study, "scripted", jobs=jobs) as reward:
    started = time.perf_counter()
    rewards = reward.trl(prompts=prompts, completions=completions)
    seconds = time.perf_counter() - started

print(seconds, sum(rewards[n] != 1 - n % 2 for n in range(count)))
