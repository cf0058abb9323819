"""The table's record: what happened, durable before it is shown, and chained so that changes show."""
