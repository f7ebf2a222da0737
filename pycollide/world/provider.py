"""A helper that builds a world's next pair list, and how a world deals with one."""

from typing import Protocol

from pycollide._kernel import Simulation
from pycollide.broad.job import decode_answer, encode_job


class PairProvider(Protocol):
    def ready(self) -> bool:
        """Whether it can take a job now. Asked only while a scene is heavy, so this may start it."""

    def submit(self, job: bytes) -> None:
        """Have `pycollide.broad.job.answer_job(job)` run elsewhere, dropping any older reply."""

    def poll(self) -> bytes | None:
        """The reply to the latest job, once; None before it arrives or if it never does."""


def exchange_jobs(provider: PairProvider, simulation: Simulation) -> None:
    """Before a frame: take the reply to the job that is out, or hand over the next job if it is due."""
    upkeep = simulation.table.upkeep
    if upkeep.is_waiting:
        if (reply := provider.poll()) is not None:
            upkeep.receive(decode_answer(reply))
    elif upkeep.wants_help() and provider.ready():
        boxes, layers, meets = simulation.begin_job()
        provider.submit(encode_job(boxes, layers, meets, upkeep.method))
