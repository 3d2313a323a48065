"""A sheet as the inputs of a routine, and the same sheet with the results."""
