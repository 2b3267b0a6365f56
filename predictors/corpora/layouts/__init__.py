"""The ways that readings are laid out in files. Each gives plain fields, which `dlu` checks."""
