import argparse
import os
import sys
from collections.abc import Sequence

from predictors.commands import papers, scoring, texts, training
from predictors.errors import InputError

# For each command, the function that declares its arguments and the one that runs it.
COMMANDS = {
    "analyse": (texts.add_analyse_arguments, texts.run_analyse),
    "train": (training.add_train_arguments, training.run_train),
    "predict": (scoring.add_model_and_readings, scoring.run_predict),
    "evaluate": (scoring.add_evaluate_arguments, scoring.run_evaluate),
    "compare": (scoring.add_compare_arguments, scoring.run_compare),
    "search": (training.add_search_arguments, training.run_search),
    "replicate": (papers.add_replicate_arguments, papers.run_replicate),
    "convert": (papers.add_convert_arguments, papers.run_convert),
    "cwi": (scoring.add_cwi_arguments, scoring.run_cwi),
    "fit": (training.add_fit_arguments, training.run_fit),
    "grade": (texts.add_grade_arguments, texts.run_grade),
    "senses": (texts.add_senses_arguments, texts.run_senses),
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m predictors")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, (add_arguments, run) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=run.__doc__, description=run.__doc__)
        subparser.set_defaults(run=run)
        add_arguments(subparser)
    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted; don't fail again in the exit flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Fine-tuning, search and replicate resume if rerun.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
