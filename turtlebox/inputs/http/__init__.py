"""The local HTTP server: remote control, events and the browser overlay."""
