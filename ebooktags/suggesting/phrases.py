"""What the tag recommenders say to people. They know nothing of Django, so it is marked for translation here."""

from django.utils.translation import gettext_noop

ALGORITHM_LABELS = (
    gettext_noop("Learned ranker"),
    gettext_noop("Most popular: editors' tags"),
    gettext_noop("Most popular: search terms"),
    gettext_noop("Most popular: both"),
    gettext_noop("Most popular by author: editors' tags"),
    gettext_noop("Most popular by author: search terms"),
    gettext_noop("Most popular by author: both"),
    gettext_noop("Most popular by category: editors' tags"),
    gettext_noop("Most popular by category: search terms"),
    gettext_noop("Most popular by category: both"),
    gettext_noop("Similar description: editors' tags"),
    gettext_noop("Similar description: search terms"),
    gettext_noop("Similar description: both"),
    gettext_noop("Similar title: editors' tags"),
    gettext_noop("Similar title: search terms"),
    gettext_noop("Similar title: both"),
    gettext_noop("Hybrid of popularity"),
    gettext_noop("Hybrid of similarity"),
    gettext_noop("Hybrid of all"),
    gettext_noop("Hybrid of the best two"),
)
TRAINING_STEPS = (
    gettext_noop("Reading the books"),
    gettext_noop("Gathering evidence"),
    gettext_noop("Fitting the ranker"),
    gettext_noop("Replaying decisions"),
    gettext_noop("Scoring the validation slice"),
    gettext_noop("Trained"),
)
