"""AlphaGo Zero's training."""
