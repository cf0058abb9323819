"""What feeds a table: the camera and sensor, buttons, the number pad, footage and typed words."""
