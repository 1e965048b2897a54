"""What the methods whose policy is a `Rule` share."""
