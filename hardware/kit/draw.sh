#!/bin/bash
# Redraw the kit's pictures from their sources. Needs openscad, xvfb, fonts-liberation, graphviz and the test extra.
set -euo pipefail
cd "$(dirname "$0")"

render() { xvfb-run -a openscad -q --colorscheme Tomorrow --projection ortho "$@" pictures.scad; }
render -o riser.png -D 'view="exploded"' --imgsize 1600,1150
render -o optics.png -D 'view="section"' --imgsize 1600,760
wireviz --format s wiring.yml
