"""Pieces of simulated chats."""

import json


def entry(*keys, content="x", **options):
    return {"key": keys, "content": content, "constant": not keys, **options}


def contents(result):
    return [message["content"] for message in result["messages"]]


def saved_chat(lines, metadata=None):
    """Ann and User take turns. A line is a text, or the keys in which its message differs."""
    turns = [
        {"name": ("Ann", "User")[at % 2], "is_user": bool(at % 2)}
        | (line if isinstance(line, dict) else {"mes": line})
        for at, line in enumerate(lines)
    ]
    return "\n".join(map(json.dumps, [{"chat_metadata": metadata or {}}, *turns]))
