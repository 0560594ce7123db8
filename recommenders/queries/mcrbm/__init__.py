"""The archive paper's model. `machine` and `fitting` import torch; `inputs` and `scorer` do not."""
