"""What is trained: the labeller, the ensemble and learned rules."""
