"""`fit`, the `Model` that it returns, and the files in which models and networks are kept."""
