"""The tables that ship with Clusterscape; README.md gives their sources and licences."""
