"""From users' tables, dates, text and series to rows of numbers."""
