"""One module for each question that a designer can ask. Each returns data and prints nothing."""
