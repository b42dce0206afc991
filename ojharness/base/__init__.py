"""What any layer may use: text, units, content by hash, the cache, zips and YAML. It knows no problems."""
