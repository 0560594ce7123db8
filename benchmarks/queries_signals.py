"""What each family of signals adds to the fusion: nDCG@10 when it is trained again without that family.

python -m benchmarks.queries_signals [ARCHIVE ...]
"""

import sys

from benchmarks.queries_data import ARCHIVES, answers_of, ndcg_of, print_header, print_row, snapshot_of
from recommenders.queries.signals import FAMILIES
from recommenders.queries.training import train


def main() -> None:
    print_header("Archive", "All signals", *(f"Without {family}" for family in FAMILIES))
    for archive in sys.argv[1:] or ARCHIVES:
        snapshot, answers = snapshot_of(archive), answers_of(archive)
        ablations = ([family for family in FAMILIES if family != dropped] for dropped in (None, *FAMILIES))
        print_row(archive, *(ndcg_of(train(snapshot, families=families), answers) for families in ablations))


if __name__ == "__main__":
    main()
