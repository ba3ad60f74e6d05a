"""A measured judge as a trainer's reward. docs/reference/trainers.md shows how it is used.

The server reads each trainer's rollouts with the code that imports its logs. An adapter
only picks out the rollout, and leaves behind whatever may hold the right answer.
"""

from overrule.reward._reward import Reward

__all__ = ["Reward"]
