"""The web product: a Django project with one app for each thing that a user would name."""
