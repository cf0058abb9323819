"""The pages that the device serves: scoreboard and console, and the server that other pages share."""
