shop: {outputs: {default: {type: duckdb}}}
