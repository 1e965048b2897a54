"""Problems, populations, policies and the evaluator. No Flask and no SQL."""
