"""From graphs to a summary: copies, requests and their groups."""
