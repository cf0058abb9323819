"""What shows a table: lamps, displays, the terminal, the road-display feed and MQTT."""
