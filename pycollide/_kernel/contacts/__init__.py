"""The contact table, the one-way rule, events, and the rows that users read."""
