#!/bin/bash
# Install or upgrade smartshoe on 64-bit Raspberry Pi OS, Bookworm or Trixie. docs/install/installing.md has more.
#
# Run it as often as you like. It builds beside the release in use and switches only once the new one works, and it
# never touches the configuration or the journal, unless it is told to set them aside.
set -euo pipefail
umask 022
export PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive

kit=$(dirname "$(realpath "$0")")
home=/opt/smartshoe
units=/etc/systemd/system
usage="usage: sudo $0 [--tv | --no-tv]
       sudo $0 --rollback [--set-aside]

  --tv         Show the scoreboard on this Pi's HDMI. Upgrades remember it.
  --no-tv      Give the screen back to the login prompt.
  --rollback   Go back to the release that was in use before the last upgrade.
  --set-aside  Even if that release refuses files that the newer one has written. They are kept beside their places."

step() { printf '\n== %s\n' "$*"; }
fail() {
    echo "install.sh: $*" >&2
    exit 2
}

has_systemd() { [[ -d /run/systemd/system ]]; }

read_options() {
    action=install_release tv=no set_aside=no
    [[ ! -e $home/tv ]] || tv=yes
    case "$*" in
    "") ;;
    --tv) tv=yes ;;
    --no-tv) tv=no ;;
    --rollback) action=roll_back ;;
    "--rollback --set-aside" | "--set-aside --rollback") action=roll_back set_aside=yes ;;
    -h | --help) echo "$usage" && exit ;;
    *) fail "it does not take \"$*\"."$'\n'"$usage" ;;
    esac
}

check_machine() {
    local system
    [[ $EUID == 0 ]] || fail "it must run as root. Run: sudo $0"
    system=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    [[ $system == bookworm || $system == trixie ]] ||
        fail "this system is ${system:-unknown}. Write Raspberry Pi OS Lite, Bookworm or Trixie, to the card."
    [[ $(getconf LONG_BIT) == 64 ]] || fail "this system is 32-bit. Write the 64-bit Raspberry Pi OS to the card."
    exec 9>/run/smartshoe-install.lock
    flock -n 9 || fail "another install is running. Wait for it to finish."
}

install_packages() {
    local packages=(python3-venv python3-numpy python3-opencv python3-serial) name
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
    if [[ $tv == yes ]]; then
        # Bookworm's cage does not start without xwayland, and does not ask for it.
        packages+=(cage xwayland seatd kbd chromium libegl1 libgles2 libgl1-mesa-dri fonts-liberation fonts-noto-cjk)
    fi
    apt-get -q -y -o DPkg::Lock::Timeout=600 install --no-install-recommends --no-upgrade "${packages[@]}"
}

build_release() {
    # An environment cannot be moved, so three places take turns: in use, the way back, and being built.
    for release in "$home"/{a,b,c}; do
        [[ $release -ef $home/current || $release -ef $home/previous ]] || break
    done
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
    install -D -m 644 -t "$release/kit" "$kit"/*.service "$kit/stored_files.py"
    install -m 755 "$kit/install.sh" "$release/kit/"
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

make_tv_user() {
    getent passwd smartshoe-tv >/dev/null ||
        useradd --system --user-group --home-dir /nonexistent --shell /usr/sbin/nologin smartshoe-tv
    groupadd --force --system render
    usermod --append --groups video,render smartshoe-tv
}

# point LINK RELEASE
point() {
    ln -sfn "$(basename "$2")" $home/next
    mv -T $home/next "$home/$1"
}

fingerprint() {
    (cd "$1" && find lib/python*/site-packages/smartshoe{,_hardware,_vision} kit -type f ! -name '*.pyc' -print0 |
        sort -z | xargs -0 sha256sum | sha256sum)
}

keep_way_back() {
    [[ -x $home/current/bin/smartshoe ]] || return 0
    local outgoing
    outgoing=$(realpath $home/current)
    # The first installer kept no copy of its unit.
    [[ -d $outgoing/kit ]] || install -D -m 644 -t "$outgoing/kit" $units/smartshoe.service
    # Installing the same release again, as for --tv, is no upgrade.
    [[ $(fingerprint "$outgoing") != "$(fingerprint "$release")" ]] || return 0
    # One that no longer runs, as after an upgrade of the system's Python, must not hold up its cure.
    if "$outgoing/bin/python" -I "$kit/stored_files.py" keep; then
        point previous "$outgoing"
    else
        echo "The release in use does not run, so it is not kept to roll back to."
    fi
}

# Make $release the one in use, with its own units.
switch_over() {
    step "The command and the service"
    if [[ -e $units/smartshoe-tv.service ]]; then
        systemctl disable smartshoe-tv
        if has_systemd; then
            systemctl stop smartshoe-tv
            # Back to the login prompt.
            if [[ $(fgconsole 2>/dev/null) == 7 ]]; then chvt 1; fi
        fi
        rm $units/smartshoe-tv.service
    fi
    sync
    point current "$release"
    install -D -m 755 /dev/stdin /usr/local/bin/smartshoe <<'EOF'
#!/bin/sh
# With sudo, smartshoe works on the service's files. Without, on your own.
if [ "$(id -u)" = 0 ]; then export XDG_CONFIG_HOME=/etc XDG_DATA_HOME=/var/lib; fi
export LIBCAMERA_LOG_LEVELS="${LIBCAMERA_LOG_LEVELS:-*:ERROR}"
exec /opt/smartshoe/current/bin/smartshoe "$@"
EOF
    install -m 644 "$release/kit/smartshoe.service" $units/
    systemctl enable smartshoe
    if [[ $tv == yes ]]; then touch $home/tv; else rm -f $home/tv; fi
    if [[ $tv == yes && -e $release/kit/smartshoe-tv.service ]]; then
        install -m 644 "$release/kit/smartshoe-tv.service" $units/
        systemctl enable smartshoe-tv
    elif [[ $tv == yes ]]; then
        echo "This release cannot drive the TV. It comes on again with the next upgrade."
    fi
    sync
    if has_systemd; then
        systemctl daemon-reload
        systemctl --no-block try-restart smartshoe
        if [[ -e $units/smartshoe-tv.service ]]; then systemctl --no-block start smartshoe-tv; fi
    fi
}

install_release() {
    [[ -e $kit/libraries.py ]] || fail "this copy only rolls back. To install, run the one in the project's folder."
    if [[ $tv == yes && -e $units/display-manager.service && $(systemctl get-default) == graphical.target ]]; then
        fail "a desktop has the screen. Run: sudo systemctl set-default multi-user.target && sudo reboot"
    fi
    install_packages
    build_release
    make_user
    [[ $tv == no ]] || make_tv_user
    # An LED matrix needs SPI.
    if command -v raspi-config >/dev/null; then raspi-config nonint do_spi 0; fi
    keep_way_back
    switch_over
    step "Installed $(/usr/local/bin/smartshoe --version 2>/dev/null | sed -n 1p)"
    if [[ -e /etc/smartshoe/config.toml ]]; then
        echo "The configuration and the journal were kept. To check the table: sudo smartshoe doctor"
    else
        echo "Next: sudo smartshoe setup"
    fi
    [[ $tv == no ]] || echo "The TV shows the scoreboard once the table is set up. It takes no keys, so log in by SSH."
    [[ ! -e $home/previous ]] || echo "To undo the upgrade: sudo $home/current/kit/install.sh --rollback"
}

roll_back() {
    [[ -e $home/previous && ! $home/previous -ef $home/current ]] ||
        fail "no earlier release is kept. There is one only after an upgrade, and until it is rolled back."
    release=$(realpath $home/previous)
    step "The stored files"
    # Stopped, so that the newer release writes nothing more; and started again however this ends.
    if has_systemd && [[ $(systemctl is-active smartshoe || true) != inactive ]]; then
        trap 'systemctl --no-block start smartshoe' EXIT
        systemctl stop smartshoe
    fi
    "$release/bin/python" -I "$kit/stored_files.py" back $set_aside || exit 2
    switch_over
    rm $home/previous
    step "Rolled back to $(/usr/local/bin/smartshoe --version 2>/dev/null | sed -n 1p), installed $(date -r "$release/pyvenv.cfg" '+%F %R')"
    echo "To check the table: sudo smartshoe doctor"
}

read_options "$@"
check_machine
trap 'echo "install.sh: stopped by the error above. Mend it and run this again; nothing is lost." >&2' ERR
set -o errtrace
$action
