"""The version, apart from the package's public names so that any layer can read it."""

VERSION = "0.1.0"
