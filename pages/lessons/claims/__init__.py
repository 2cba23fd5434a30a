"""The checks behind each lesson's sentences, and the judges of its exercises."""
