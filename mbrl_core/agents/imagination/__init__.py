"""A policy that is learned inside a model."""
