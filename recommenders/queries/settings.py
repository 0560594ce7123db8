"""The settings of a training run. Importing this is cheap, so forms and commands can."""

from dataclasses import dataclass

from recommenders.training import TrainingError

#: The conditional layers when none are chosen, as far as the archive fills them. The paper found that genre hurts.
DEFAULT_FIELDS = ("title", "series", "artist")

#: The smallest and largest value of each numeric setting.
LIMITS: dict[str, tuple[float, float]] = {
    "seed": (0, 2**31 - 1),
    "hidden_units": (1, 100_000),
    "visible_units": (1, 10_000_000),
    "epochs": (1, 1000),
    "batch_size": (1, 8192),
    "learning_rate": (1e-6, 10),
    "gibbs_steps": (1, 100),
    "patience": (0, 1000),
}


@dataclass(frozen=True)
class QuerySettings:
    seed: int = 0
    #: One conditional layer for each field. None means `DEFAULT_FIELDS`, and () gives the plain RBM.
    conditional_fields: tuple[str, ...] | None = None
    hidden_units: int = 256
    #: The M-CRBM has a visible unit for at most this many queries: those that reached the most items.
    visible_units: int = 10_000
    epochs: int = 10
    batch_size: int = 128
    learning_rate: float = 0.05
    #: The k of CD-k.
    gibbs_steps: int = 1
    #: Stop after this many epochs without a better MSE; 0 never stops early.
    patience: int = 3
    #: The CRBM of the paper's section 3.3, which also joins every conditional unit to every visible one.
    conventional: bool = False
    #: The folder of a MeCab dictionary, to tokenise with. Needs the extra `mecab`.
    mecab_dictionary: str = ""

    def __post_init__(self) -> None:
        if self.conditional_fields is not None:  # JSON hands back a list.
            object.__setattr__(self, "conditional_fields", tuple(dict.fromkeys(self.conditional_fields)))
        for name, (least, most) in LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise TrainingError(f"The setting {name} must be between {least:,} and {most:,}.")
