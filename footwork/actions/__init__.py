"""What can be done in a browser, and the gate that every action passes."""
