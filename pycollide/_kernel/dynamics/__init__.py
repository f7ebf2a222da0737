"""A step: islands and sleep, the solver, continuous collision and depenetration."""
