"""Stored conversations: their rules, their requests and replies, and what is learnt from them."""
