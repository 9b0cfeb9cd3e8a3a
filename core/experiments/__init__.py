"""The three papers' experiments, computed afresh and set beside the published figures. `catalog` lists them."""
