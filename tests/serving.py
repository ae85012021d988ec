"""Runs a real server beside the test."""

import threading


def start(server, listener, stack):
    """It stops when `stack` closes."""
    thread = threading.Thread(target=server.run, args=[[stack.enter_context(listener)]], daemon=True)
    thread.start()
    stack.callback(thread.join, 60)
    stack.callback(setattr, server, "should_exit", True)
