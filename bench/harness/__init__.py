"""What every workload needs: running programs, reading images and printing tables."""
