"""Which files of an app's folder its site holds. All others stay private."""
