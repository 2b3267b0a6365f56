"""What every task's models are made of: settings, trees, progress and model folders."""
