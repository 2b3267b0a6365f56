"""The subcommands of `python -m predictors`, one a module."""
