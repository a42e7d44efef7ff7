"""One module for each rival: how it is given a scene, with which settings, and what is timed."""
