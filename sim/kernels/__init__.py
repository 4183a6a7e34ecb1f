"""What compiled parts are made with: binding, random words and vectorisable arithmetic."""
