"""What an export proves as a whole: its tree, its wallets, and that it extends an earlier one."""
