"""Where hosts cut the texts of an MCP server: each tool's description, and its instructions."""

from collections.abc import Callable
from typing import NamedTuple

from promptsize.base.text.source import Location
from promptsize.model.hosts.catalogue import HOSTS, HostName


class McpLimit(NamedTuple):
    id: str
    """Baselines save it, so it never changes."""
    host: HostName
    most: int
    """In characters, for each text."""

    @property
    def owner(self) -> str:
        return HOSTS[self.host].title


MCP_LIMITS = [
    McpLimit("mcp-text", name, host.longest_mcp_text)
    for name, host in HOSTS.items()
    if host.longest_mcp_text
]


class McpCut(NamedTuple):
    limit: McpLimit
    name: str
    """The tool's name, or "instructions"."""
    size: int
    place: Location
    """The text that is dropped."""
    lost_tokens: Callable[[], int]
