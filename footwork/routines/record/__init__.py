"""Making a routine from a finished run."""
