"""The subcommands of `python -m predictors`."""

from predictors.commands.options import add_training_options, read_training_options

__all__ = ["add_training_options", "read_training_options"]
