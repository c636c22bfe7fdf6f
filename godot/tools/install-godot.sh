#!/usr/bin/env bash
# Installs Debian testing's Godot in a root of its own, under the folder given, and writes the launcher
# `godot` there. It needs root on Debian or Ubuntu, and about 1.1 GB.
set -euo pipefail
home=$1
root=$home/root
libs=$root/usr/lib/x86_64-linux-gnu
export DEBIAN_FRONTEND=noninteractive

mkdir -p "$home"
rm -rf "$root"
{
  apt-get update &&
    apt-get install -y debootstrap python3-venv &&
    debootstrap --variant=minbase testing "$root" &&
    chroot "$root" apt-get install -y --no-install-recommends \
      godot libgl1 libgl1-mesa-dri libglx-mesa0 libegl1
} >"$home/install.log" 2>&1 || { tail "$home/install.log" >&2; exit 1; }

# The root's own loader runs Godot outside a chroot, so that it sees the host's files and display.
cat >"$home/godot" <<LAUNCHER
#!/bin/sh
export LIBGL_DRIVERS_PATH="$libs/dri"
exec "$libs/ld-linux-x86-64.so.2" --library-path "$libs:$libs/pulseaudio" "$root/usr/bin/godot" "\$@"
LAUNCHER
chmod +x "$home/godot"
