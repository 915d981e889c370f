"""The goal language: a suite's goal, a model's plan, the reader's output and the oracle's input."""
