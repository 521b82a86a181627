"""What the `neuralobj` command does."""
