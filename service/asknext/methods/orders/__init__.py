"""What the methods that ask in one order share."""
