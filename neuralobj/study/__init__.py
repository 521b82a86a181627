"""Tools for studying trainers: derivative checks, worked steps, comparisons and toy problems."""
