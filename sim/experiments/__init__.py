"""What several studies share. A study imports from here, and never from another study."""
