"""What all trainers share: their settings, the objective, the rows, and the history."""
