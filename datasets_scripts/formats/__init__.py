"""One module a format, its reader beside its writer."""
