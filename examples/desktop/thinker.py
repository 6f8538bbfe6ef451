"""A second thread for slow questions, so that the window never waits for an answer."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple, TypeVar

Answer = TypeVar("Answer")


class Thought(NamedTuple):
    """A question that the other thread is working on, and what to do with its answer."""

    future: Future[Any]
    use: Callable[[Any], None]


class Thinker:
    """Works on one question for each topic, and hands the answers back in the caller's thread."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._thoughts: dict[str, Thought] = {}

    @property
    def busy(self) -> bool:
        """Whether an answer is awaited."""
        return bool(self._thoughts)

    def ask(
        self, topic: str, question: Callable[[], Answer], use: Callable[[Answer], None]
    ) -> None:
        """Start on a question, unless one on this topic is still open."""
        if topic not in self._thoughts:
            self._thoughts[topic] = Thought(self._thread.submit(question), use)

    def deliver(self, *, within: float = 0) -> None:
        """Use the answers that are ready within so many seconds."""
        wait([thought.future for thought in self._thoughts.values()], timeout=within)
        for topic in list(self._thoughts):
            thought = self._thoughts.get(topic)  # Using one answer can drop the others.
            if thought and thought.future.done():
                del self._thoughts[topic]
                thought.use(thought.future.result())

    def forget(self, *topics: str) -> None:
        """Drop the questions on these topics."""
        for topic in topics:
            if thought := self._thoughts.pop(topic, None):
                thought.future.cancel()

    def forget_all(self) -> None:
        """Drop every question."""
        self.forget(*self._thoughts)

    def close(self) -> None:
        """Start no more thinking."""
        self._thread.shutdown(wait=False, cancel_futures=True)
