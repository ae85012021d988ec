"""From the characters on a PDF's pages to running text: fragments, furniture, order, prose."""
