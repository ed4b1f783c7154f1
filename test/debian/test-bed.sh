#!/bin/sh
# Usage, as root: unshare --mount --net test-bed.sh EMPTY-FOLDER COMMAND...
# Runs a command on a throwaway view of this system, so that what it installs is gone when it ends.
set -eu
layers=$1
shift

mount -t tmpfs layers "$layers"
for folder in /etc /usr /var/cache /var/lib /var/log; do
  mkdir -p "$layers/upper$folder" "$layers/work$folder"
  mount -t overlay layer -o "lowerdir=$folder,upperdir=$layers/upper$folder,workdir=$layers/work$folder" "$folder"
done

# The Node that runs the tests may be unknown to dpkg: make it the test bed's nodejs package.
version=$(node -p process.versions.node)
if ! dpkg --compare-versions "$(dpkg-query -Wf '${Version}' nodejs 2>/dev/null)" ge "$version"; then
  mkdir -p "$layers/nodejs/DEBIAN" "$layers/nodejs/usr/bin"
  # A copy can be run by other users; a link serves a Node that finds its libraries beside itself.
  node=$(node -p process.execPath)
  cp "$node" "$layers/nodejs/usr/bin/node"
  "$layers/nodejs/usr/bin/node" --version || ln -sf "$node" "$layers/nodejs/usr/bin/node"
  printf '%s\n' 'Package: nodejs' "Version: $version" "Architecture: $(dpkg --print-architecture)" \
    'Maintainer: none' 'Description: the Node that runs the tests' >"$layers/nodejs/DEBIAN/control"
  dpkg-deb -Znone --build "$layers/nodejs" "$layers/nodejs.deb"
  dpkg --install "$layers/nodejs.deb"
fi

# With no network, apt would only wait for its mirrors.
rm -f /etc/apt/sources.list /etc/apt/sources.list.d/*

exec "$@"
