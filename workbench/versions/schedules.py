"""Retraining nightly or weekly."""

from datetime import datetime, time, timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.models import ModelVersion, Schedule, User
from workbench.versions.learners import LEARNERS
from workbench.versions.training import launch_training

START = time(2)
MONDAY = 0


def next_turn(interval: str, after: datetime) -> datetime:
    today = timezone.localtime(after).date()
    turns = (timezone.make_aware(datetime.combine(today + timedelta(days), START)) for days in range(8))
    nightly = interval == Schedule.Interval.NIGHTLY
    return next(turn for turn in turns if turn > after and (nightly or turn.weekday() == MONDAY))


def set_schedule(learner: str, scope: str, interval: str, user: User | None) -> None:
    """An empty interval turns the schedule off."""
    if not interval:
        Schedule.objects.filter(learner=learner, scope=scope).delete()
        return
    if interval not in Schedule.Interval.values:
        raise UserError(_("A schedule is nightly or weekly."))
    values = {"interval": interval, "due_at": next_turn(interval, timezone.now()), "created_by": user}
    Schedule.objects.update_or_create(learner=learner, scope=scope, defaults=values)


def changes_since_training(learner: str, scope: str) -> dict[str, int]:
    since = ModelVersion.objects.filter(learner=learner, scope=scope).aggregate(last=Max("data_as_of"))["last"]
    return LEARNERS[learner].changes(scope, since)


def start_due_training() -> None:
    now = timezone.now()
    for schedule in Schedule.objects.filter(due_at__lte=now):
        if schedule.scope not in LEARNERS[schedule.learner].scopes():
            schedule.delete()
            continue
        changed = bool(changes_since_training(schedule.learner, schedule.scope))
        with transaction.atomic():
            turn = Schedule.objects.filter(pk=schedule.pk, due_at=schedule.due_at)  # another scheduler may take it
            if turn.update(due_at=next_turn(schedule.interval, now), skipped_at=None if changed else now) and changed:
                launch_training(schedule.learner, schedule.scope, None)
