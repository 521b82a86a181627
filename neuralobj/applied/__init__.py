"""From raw data to a model that can be kept: scaling, `fit`, model files, tables, time series."""
