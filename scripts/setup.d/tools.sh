# What `make test-tools` needs.
debian neovim chromium
command -v npm >/dev/null || debian npm ca-certificates
if [ ! -x editors/vscode/node_modules/.bin/vsce ]; then
    echo "setup: installing the VS Code extension's packages"
    (cd editors/vscode && npm install --silent --ignore-scripts --omit=optional)
fi
