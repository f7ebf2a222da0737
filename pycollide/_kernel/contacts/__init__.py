"""Which bodies touch, and which began or ceased to."""
