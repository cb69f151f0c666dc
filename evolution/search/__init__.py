"""Optimisers, matchmaking and answers, and the methods that are made of them."""
