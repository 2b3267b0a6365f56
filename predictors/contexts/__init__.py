"""How much does this passage teach about this word?"""

from pathlib import Path

from predictors.contexts import attention, forest
from predictors.contexts.interface import Context, ContextModel
from predictors.ml import Task

__all__ = ["CONTEXTS", "Context", "ContextModel"]

_SHIPPED = Path(__file__).with_name("shipped")

CONTEXTS: Task[ContextModel] = Task(
    "contexts",
    {"forest": forest.KIND, "attention": attention.KIND},
    {"default": _SHIPPED / "attention", "light": _SHIPPED / "forest"},
)
