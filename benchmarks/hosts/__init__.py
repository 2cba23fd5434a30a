"""The app, the notebook and the static site, as a viewer meets them."""
