"""Fuzz one of the targets with atheris: python -m tests.fuzz.fuzz_formats messages -max_total_time=60"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
from django.conf import settings


def main(name, *options):
    settings.configure(USE_I18N=False)
    with atheris.instrument_imports(include=["archivequery", "ebooktags", "workbench"]):
        from tests.fuzz.targets import TARGETS
    target, seeds = TARGETS[name]
    with TemporaryDirectory() as folder:
        corpus, scratch = Path(folder, "corpus"), Path(folder, "input")
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], str(corpus), *options], lambda data: target(data, scratch))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
