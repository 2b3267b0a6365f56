"""How much does this passage teach about this word?"""

from pathlib import Path

from predictors.contexts import attention, forest
from predictors.contexts.interface import ContextModel
from predictors.learning.tasks import Task

_SHIPPED = Path(__file__).with_name("shipped")

CONTEXTS: Task[ContextModel] = Task(
    "contexts",
    {"forest": forest.KIND, "attention": attention.KIND},
    {"default": _SHIPPED / "attention", "light": _SHIPPED / "forest"},
)
