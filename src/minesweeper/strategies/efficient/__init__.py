"""The agent that wins in few clicks. It uses only public names, so the folder can be copied.

``agent`` is the policy, ``plays`` scores what could be done now, ``forecast`` guesses what hidden
cells will turn out to be, and ``weights`` holds the numbers that were fitted to self-play.
"""

from .agent import Efficient

__all__ = ["Efficient"]
