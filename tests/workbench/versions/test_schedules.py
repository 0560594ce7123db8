from datetime import UTC, datetime

import pytest
from django.utils import timezone

from workbench.models import Job, Schedule
from workbench.versions.schedules import next_turn, set_schedule, start_due_training


@pytest.mark.parametrize(
    ("interval", "after", "due"),
    [
        ("nightly", (2027, 3, 3, 1), (2027, 3, 3, 2)),
        ("nightly", (2027, 3, 3, 2), (2027, 3, 4, 2)),
        ("weekly", (2027, 3, 3, 12), (2027, 3, 8, 2)),
        ("weekly", (2027, 3, 8, 2), (2027, 3, 15, 2)),
    ],
)
def test_the_next_turn_is_at_two_in_the_night(interval, after, due):
    assert next_turn(interval, datetime(*after, tzinfo=UTC)) == datetime(*due, tzinfo=UTC)


@pytest.mark.parametrize(("news", "jobs"), [({"books": 3}, 1), ({}, 0)])
def test_a_due_schedule_trains_once_and_only_if_something_changed(learner, news, jobs):
    learner.news = news
    set_schedule("constant", "", "nightly", None)
    Schedule.objects.update(due_at=timezone.now())

    start_due_training()

    schedule = Schedule.objects.get()
    assert Job.objects.count() == jobs
    assert schedule.due_at > timezone.now()
    assert bool(schedule.skipped_at) == (not jobs)
