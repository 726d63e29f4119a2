"""What the commands do. Each tool is a thin wrapper over a plain function of the memory and the shelf."""
