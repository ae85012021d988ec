"""Speed and research scripts. Run them from the checkout; they are not installed."""
