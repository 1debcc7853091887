"""Requests to a chat model: messages, tools and their framing."""
