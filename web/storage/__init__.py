"""Scenes as text, and keeping them: in links and in the browser's storage."""
