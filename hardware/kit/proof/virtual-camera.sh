#!/bin/bash
# Inside the Trixie test system: the real picamera2 on libcamera's virtual camera.
set -euo pipefail

# Trixie's own libcamera lacks controls that picamera2 uses.
sed -n '1s/ trixie / trixie-backports /p' /etc/apt/sources.list >/etc/apt/sources.list.d/backports.list
apt-get -q update
apt-get -qy install --no-install-recommends python3-{pip,opencv,pil,prctl} libarchive13t64
apt-get -qy install --no-install-recommends -t trixie-backports python3-libcamera libcamera-ipa

# Debian has no picamera2. Its dependencies are named here because some of the others need a compiler.
[[ -d /opt/picamera2 ]] || pip install -q --root-user-action ignore --target /opt/picamera2 --only-binary :all: --no-deps \
    picamera2==0.3.38 simplejpeg piexif videodev2 av libarchive-c tqdm OpenEXR \
    jsonschema jsonschema-specifications referencing rpds-py attrs
PYTHONPATH=/opt/picamera2:/src/hardware LIBCAMERA_LOG_LEVELS='*:FATAL' python3 /src/hardware/kit/proof/virtual_camera.py
