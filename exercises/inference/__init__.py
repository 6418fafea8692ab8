"""Statistical models, and what follows from one: samples, estimates and identifiability."""
