"""The estimators, and the catalog that describes them to every interface."""
