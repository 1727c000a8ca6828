"""Stack, the layered tile game for breaks: its rules, commands, picture and controls."""
