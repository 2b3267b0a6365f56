"""What every task's models are made of: maths, trees, encoders, settings and model folders.

Importing this is cheap. Only the modules that run a network import torch, and none is loaded here.
"""

from predictors.ml import hub
from predictors.ml.folders import MANIFEST
from predictors.ml.hub import needing_torch
from predictors.ml.kinds import SHIPPED, Kind, Task
from predictors.ml.logistic import Gaussian, logit, sigmoid
from predictors.ml.settings import SMALL_ENCODER
from predictors.ml.training import Progress

__all__ = [
    "MANIFEST", "SHIPPED", "SMALL_ENCODER", "Gaussian", "Kind", "Progress", "Task", "hub", "logit",
    "needing_torch", "sigmoid",
]  # fmt: skip
