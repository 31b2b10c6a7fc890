"""Talks to a model's provider: requests, faults, throttle and prices."""
