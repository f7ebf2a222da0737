"""What a site holds under runtime/ and licenses/: Python, its libraries, and the scripts that start it."""
