"""Run a whole comparison of look-up models from a config file, and write its tables and plots."""
