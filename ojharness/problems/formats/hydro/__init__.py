"""Problems for Hydro: a folder of test data with its config.yaml, alone or as Hydro exports it."""
