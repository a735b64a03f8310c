"""What readers see. Every host shows the same words and the same markup."""

from pathlib import Path

STYLESHEET = Path(__file__).parent / "static" / "draft-stability.css"
