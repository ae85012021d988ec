"""From graphs to a summary: screening, copies, requests and their groups."""
