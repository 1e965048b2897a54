"""Kills the processes of a busy service at random, and checks that nothing is lost."""
