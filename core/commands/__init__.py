"""The sub-commands of `clusterscape`. Each module has `add_arguments(parser)` and `run(arguments)`."""
