"""How hard is this word or phrase, for anyone? From 0, very easy, to 1, as in CompLex."""

from pathlib import Path

from predictors.complexity import deepblue, trees
from predictors.complexity.interface import ComplexityModel
from predictors.learning.tasks import SHIPPED, Task

COMPLEXITY: Task[ComplexityModel] = Task(
    "complexity",
    {"features": trees.KIND, "deepblue": deepblue.KIND},
    dict.fromkeys(SHIPPED, Path(__file__).with_name("shipped") / "features"),
)
