"""One algorithm per file. Each family's helpers are in a folder of their own."""
