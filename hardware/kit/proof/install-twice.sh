#!/bin/bash
# Inside a test system: install, leave settings and records behind, and install again.
set -euo pipefail

/src/hardware/kit/install.sh
first=$(readlink /opt/smartshoe/current)
echo "# ours" >/etc/smartshoe/config.toml
echo kept >/var/lib/smartshoe/record
/src/hardware/kit/install.sh

[[ $(readlink /opt/smartshoe/current) != "$first" ]]
[[ $(runuser -u smartshoe -- cat /etc/smartshoe/config.toml /var/lib/smartshoe/record) == $'# ours\nkept' ]]
rm /etc/smartshoe/config.toml /var/lib/smartshoe/record
systemctl is-enabled smartshoe
systemd-analyze verify --recursive-errors=no /etc/systemd/system/smartshoe.service
/src/hardware/kit/proof/deal.sh
