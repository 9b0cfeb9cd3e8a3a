"""The compiled searches that the algorithms share."""
