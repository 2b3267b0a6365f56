"""Lexical complexity on CompLex, after DeepBlueAI's system for SemEval-2021 task 1."""
