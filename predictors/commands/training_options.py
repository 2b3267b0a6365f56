"""The options of every command that trains a model."""

import argparse
from pathlib import Path
from typing import Any

from predictors.learning.settings import parse_assignments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoder", metavar="NAME", help="the pretrained model: a Hugging Face name or a folder"
    )
    parser.add_argument(
        "--norms", metavar="DIR", type=Path, help="for ensemble: the folder of Brysbaert's ratings"
    )
    parser.add_argument(
        "--init-from", metavar="DIR", type=Path, help="start from this trained model's weights"
    )
    add_settings(parser)


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="change one of the model's settings; may be repeated",
    )


def read(arguments: argparse.Namespace) -> dict[str, Any]:
    """As keyword arguments of `train_model`."""
    return {
        "encoder": arguments.encoder,
        "norms": arguments.norms,
        "init_from": arguments.init_from,
        "settings": parse_assignments(arguments.set),
    }
