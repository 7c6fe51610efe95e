"""What is trained: the parser, the labeller, the ensemble and learned rules."""
