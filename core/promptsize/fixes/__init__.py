"""Whatever proposes an edit, and the one verifier that every edit passes."""
