"""`measure`: turns an assignment into runs, and runs those that have no result yet."""
