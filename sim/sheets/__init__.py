"""A spreadsheet to checked rows: `grids` reads the file, `reader` finds the header, and `cells` parses each value."""
