"""What training reports after each epoch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Epoch:
    """Both figures are measured on a fixed sample of the training items."""

    number: int  # From 1.
    loss: float  # Equation 10: the mean free energy of the data, less that of the model's samples.
    mse: float  # Equation 17, over every visible unit.
