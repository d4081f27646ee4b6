"""Small games of hidden information, on which bots are measured against known answers."""
