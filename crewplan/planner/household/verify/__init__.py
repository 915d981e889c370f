"""The Verify role: accepting work, checking claims, and looking again before Done."""
