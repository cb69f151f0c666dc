"""Instruments that judge players and runs from outside. They know no poker."""
