#!/bin/bash
# systemd runs this each time the service stops. A camera driver can wedge so that only a reboot frees it: the
# watchdog kills the service, and every restart fails. Then, and at most once an hour, reboot. Failures with no
# hang before them, such as a bad setting or an unplugged camera, never reboot.
set -euo pipefail

failures=${1:-/run/smartshoe-failures} # emptied by a reboot
rebooted=${2:-/var/lib/smartshoe-rebooted}
recent() { [[ -n $(find "$1" -mmin "-$2" 2>/dev/null) ]]; }

recent "$failures" 5 || rm -f "$failures"
case ${SERVICE_RESULT:-success} in
success) rm -f "$failures" ;;
watchdog | timeout) echo hung >>"$failures" ;;
*) [[ ! -e $failures ]] || echo failed >>"$failures" ;;
esac

if [[ -e $failures && $(wc -l <"$failures") -ge 4 ]] && ! recent "$rebooted" 60; then
    echo "smartshoe hung and three restarts have not cured it. Rebooting."
    touch "$rebooted"
    systemctl --no-block reboot
fi
