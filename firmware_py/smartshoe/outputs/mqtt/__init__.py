"""A table's line to an MQTT broker. Nothing here imports paho-mqtt until a broker is named."""
