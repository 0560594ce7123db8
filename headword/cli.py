"""The `headword` command."""

import os
import sys

from headword.home import home_folder

USAGE = """\
usage: headword COMMAND [ARGUMENTS]    (headword COMMAND --help explains one)

Start
  demo                 Try Headword on sample data
  serve                Run web, workers and scheduler on your own data
  web, worker, scheduler
                       Run one of those parts alone

Books
  import_books, import_search_terms, import_reviews
  train_tags, evaluate_tags, suggest_tags, export_books

Archives
  import_items, import_clicks, import_log, import_terms, harvest, simulate_log
  train_queries, evaluate_queries, suggest_queries, export_clicks, export_suggestions

Upkeep
  backup, restore, changepassword

State lives in the folder HEADWORD_HOME (default ~/.headword). `headword help` also lists Django's commands.
"""


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if command in {"-h", "--help"}:
        sys.stdout.write(USAGE)
        return
    if command == "demo":
        enter_demo()
    # Threads that spin while they wait make training crawl as soon as anything else wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    os.umask(0o077)  # the database holds sessions and password hashes, whoever made its folder
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "headword.settings")

    from django.core.management import execute_from_command_line

    execute_from_command_line(["headword", *sys.argv[1:]])


def enter_demo() -> None:
    """Give the demo an installation of its own, so that sample data and its sign-in link never meet real data."""
    os.environ["HEADWORD_HOME"] = str(home_folder() / "demo")
    os.environ["HEADWORD_DEMO"] = "true"
    for name in ("DATABASE_URL", "REDIS_URL", "HEADWORD_SECRET_KEY", "HEADWORD_URL"):
        os.environ.pop(name, None)
