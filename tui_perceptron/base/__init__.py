"""What every other package needs. It knows nothing of tables or perceptrons."""
