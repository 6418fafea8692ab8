"""One module for each thing that can be asked: its key, its grading and its solution."""
