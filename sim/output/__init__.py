"""A summary as terminal tables, files, plots and a page. Nothing here plays a game."""
