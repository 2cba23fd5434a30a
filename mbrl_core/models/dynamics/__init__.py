"""Models of continuous and latent dynamics."""
