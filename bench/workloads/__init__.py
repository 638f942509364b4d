"""One module for each kind of measurement. Each prints its own table."""
