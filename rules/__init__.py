"""The rules as data. This folder installs as `chunker.rules`; `chunker.config` reads it."""
