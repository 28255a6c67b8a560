"""What is learnt from several runs, or about a finished one."""
