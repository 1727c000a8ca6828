"""The camera's section of Settings, and its strip on Live."""
