"""One algorithm per file, and the bookkeeping that they share."""

from neuralobj.trainers.memory import keep_freed_memory

keep_freed_memory()
