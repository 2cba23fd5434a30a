"""The start page: a race, the map of the field and a lecture."""
