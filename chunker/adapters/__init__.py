"""The chunker inside other systems. Each module needs the extra of its name; `arrow`, parquet."""
