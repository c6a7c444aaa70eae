"""The pages that participants see. They need no account: a cookie holds their run's key."""
