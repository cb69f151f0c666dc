"""Any game of turns: its contract, the engines that play it, tables and networks, credit, and a listed tree's exact judge."""
