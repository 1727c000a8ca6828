"""Reading real bags by camera. Nothing here is loaded for those who do not use it."""
