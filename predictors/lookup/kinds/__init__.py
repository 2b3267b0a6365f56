"""The kinds of look-up model. Each has a module with a `KIND`, listed in `lookup.model.KINDS`."""
