"""What a run leaves behind: its folder, checkpoint, pictures and report."""
