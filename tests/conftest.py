import os

os.environ["MPLBACKEND"] = "Agg"  # for the tests, and for the programs that they start
