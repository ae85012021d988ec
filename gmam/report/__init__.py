"""The report page and the view of one document."""
