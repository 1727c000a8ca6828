"""The dialogs for how the stage looks and sounds."""
