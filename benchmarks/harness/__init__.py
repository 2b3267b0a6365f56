"""What the benchmarks of the site share."""
