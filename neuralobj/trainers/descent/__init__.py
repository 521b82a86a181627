"""Helpers of gradient descent and its subclasses."""
