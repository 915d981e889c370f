"""A talk that tests can hold at a chosen step, in place of racing it."""

import threading
from contextlib import closing, contextmanager

from crewplan import Crew
from crewplan.episodes.crew.talk import Talk


@contextmanager
def talking(folder, speed=0, **arguments):
    lines = []
    with closing(Talk(Crew(**arguments), folder, speed, lines.append)) as talk:
        talk.lines = lines
        yield talk


def finish(talk):
    talk.transcript.wait_for(lambda status: status.question or not status.working)


@contextmanager
def held(talk, order, when):
    """Give an order, and run the block while the robots wait after the first step that `when` accepts."""
    reached, released, add_step = threading.Event(), threading.Event(), talk.transcript.add_step
    reports = []

    def holding(notes, report):
        if not reached.is_set() and when(report):
            reports.append(report)
            reached.set()
        add_step(notes, report)
        if reached.is_set():
            released.wait()

    talk.transcript.add_step = holding
    talk.say(order)
    talk.transcript.wait_for(lambda status: reached.is_set() or not status.working)
    assert reached.is_set(), talk.lines
    try:
        yield reports[0]
    finally:
        released.set()
        del talk.transcript.add_step
    finish(talk)
