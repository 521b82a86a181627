"""One algorithm per file, and the bookkeeping that they share."""
