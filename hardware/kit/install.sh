#!/bin/bash
# Install or upgrade smartshoe on 64-bit Raspberry Pi OS, Bookworm or Trixie:  sudo hardware/kit/install.sh
#
# Run it as often as you like. It builds beside the release in use and switches only once the new one works, and it
# never touches the configuration or the journal.
set -euo pipefail
umask 022
export PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive

kit=$(dirname "$(realpath "$0")")
home=/opt/smartshoe

step() { printf '\n== %s\n' "$*"; }
fail() {
    echo "install.sh: $*" >&2
    exit 2
}

check_machine() {
    local system
    [[ $# == 0 ]] || fail "it takes no options. Run: sudo $0"
    [[ $EUID == 0 ]] || fail "it must run as root. Run: sudo $0"
    system=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    [[ $system == bookworm || $system == trixie ]] ||
        fail "this system is ${system:-unknown}. Write Raspberry Pi OS Lite, Bookworm or Trixie, to the card."
    [[ $(getconf LONG_BIT) == 64 ]] || fail "this system is 32-bit. Write the 64-bit Raspberry Pi OS to the card."
    exec 9>/run/smartshoe-install.lock
    flock -n 9 || fail "another install is running. Wait for it to finish."
}

install_packages() {
    local packages=(python3-venv python3-numpy python3-opencv python3-serial python3-pil) name
    step "System packages"
    apt-get -q -o DPkg::Lock::Timeout=600 update
    for name in python3-picamera2 python3-rpi-lgpio python3-spidev; do
        if [[ $(LC_ALL=C apt-cache policy "$name") == *Candidate:\ [0-9]* ]]; then
            packages+=("$name")
        elif grep -qs "Raspberry Pi" /proc/device-tree/model; then
            fail "apt does not know $name. Use Raspberry Pi OS, and check the network."
        else
            echo "This is not a Raspberry Pi and apt has no $name: leaving it out."
        fi
    done
    apt-get -q -y -o DPkg::Lock::Timeout=600 install --no-install-recommends --no-upgrade "${packages[@]}"
}

build_release() {
    # An environment cannot be moved, so two places take turns.
    release=$home/a
    [[ $(readlink $home/current || true) != a ]] || release=$home/b
    step "smartshoe, in $release"
    python3 -m venv --clear --system-site-packages "$release"
    local python=("$release/bin/python" -I)
    local pip=("${python[@]}" -m pip --disable-pip-version-check install --quiet --no-warn-conflicts)
    "${python[@]}" "$kit/libraries.py" requirements >"$release/requirements.txt"
    "${python[@]}" "$kit/libraries.py" constraints >"$release/constraints.txt"
    "${pip[@]}" --only-binary :all: -r "$release/requirements.txt" -c "$release/constraints.txt"
    "${pip[@]}" --no-deps "$kit/../.."
    "${python[@]}" "$kit/libraries.py" check
    install -m 755 "$kit/last-resort.sh" "$release/bin/smartshoe-last-resort"
    # The help loads every command.
    "$release/bin/smartshoe" --help >/dev/null
}

make_user() {
    local group
    step "The service's user and folders"
    getent passwd smartshoe >/dev/null ||
        useradd --system --user-group --home-dir /var/lib/smartshoe --shell /usr/sbin/nologin smartshoe
    for group in dialout gpio input spi video; do
        if getent group $group >/dev/null; then usermod --append --groups $group smartshoe; fi
    done
    # Whatever root saves in /etc/smartshoe falls to the service's group, and nobody else may look in.
    install -d -o root -g smartshoe -m 2750 /etc/smartshoe
    install -d -o smartshoe -g smartshoe -m 750 /var/lib/smartshoe
}

switch_over() {
    step "The command and the service"
    ln -sfn "$(basename "$release")" $home/next
    mv -T $home/next $home/current
    install -D -m 755 /dev/stdin /usr/local/bin/smartshoe <<'EOF'
#!/bin/sh
# With sudo, smartshoe works on the service's files. Without, on your own.
if [ "$(id -u)" = 0 ]; then export XDG_CONFIG_HOME=/etc XDG_DATA_HOME=/var/lib; fi
export LIBCAMERA_LOG_LEVELS="${LIBCAMERA_LOG_LEVELS:-*:ERROR}"
exec /opt/smartshoe/current/bin/smartshoe "$@"
EOF
    install -m 644 "$kit/smartshoe.service" /etc/systemd/system/
    systemctl enable smartshoe
    # An LED matrix needs SPI.
    if command -v raspi-config >/dev/null; then raspi-config nonint do_spi 0; fi
    sync
    if [[ -d /run/systemd/system ]]; then
        systemctl daemon-reload
        systemctl --no-block try-restart smartshoe
    fi
}

check_machine "$@"
trap 'echo "install.sh: stopped by the error above. Mend it and run this again; nothing is lost." >&2' ERR
set -o errtrace
install_packages
build_release
make_user
switch_over
step "Installed $(/usr/local/bin/smartshoe --version)"
if [[ -e /etc/smartshoe/config.toml ]]; then
    echo "The configuration and the journal were kept. To check the table: sudo smartshoe doctor"
else
    echo "Next: sudo smartshoe setup"
fi
