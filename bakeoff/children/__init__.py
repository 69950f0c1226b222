"""Child processes, which do the work whose time and memory a file or a plug-in decides."""
