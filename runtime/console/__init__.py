"""Pages that the running process serves to a browser, and the guard at their door."""
