"""Replications, one package a paper."""
