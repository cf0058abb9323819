#!/bin/bash
# Inside a test system: the installed command deals two coups as the service's user, on apt's libraries.
set -euo pipefail
cd /tmp
/opt/smartshoe/current/bin/python -c '
import cv2, numpy, platform
print(platform.machine(), "Python", platform.python_version(), "numpy", numpy.__version__, "OpenCV", cv2.__version__)'
runuser -u smartshoe -- smartshoe demo --seed 1 --coups 2 --fast --json >demo.jsonl
grep '"event": *"coup"' demo.jsonl
[[ $(grep -c '"event": *"coup"' demo.jsonl) == 2 ]]
