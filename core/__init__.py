"""The methods: text, tags, suggestions, events, relations and trends. No I/O and no clock."""
