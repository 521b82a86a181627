"""Helpers of Levenberg-Marquardt and its subclasses."""
